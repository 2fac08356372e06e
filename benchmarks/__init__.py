"""Speed and size, measured beside the official SDK's store. Run with `./run bench`."""
