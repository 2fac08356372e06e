"""Who is working on which request: heartbeats, leases, and a handler's other working state."""
