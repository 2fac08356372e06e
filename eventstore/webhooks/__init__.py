"""Webhooks as Postgres keeps them. `eventstore.a2a.webhooks` sets and calls them."""
