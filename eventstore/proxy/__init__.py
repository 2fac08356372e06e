"""The handler in front of any A2A agent, which needs no change to its code."""
