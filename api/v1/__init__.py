"""The routes under /v1. Each needs a token."""
