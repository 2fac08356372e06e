"""Who may use the store over HTTP, and for what."""
