"""Copying tasks out of the official SDK's database tables."""
