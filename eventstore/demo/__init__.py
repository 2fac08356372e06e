"""The demo: a scripted agent, a real server, and a client that drives it."""
