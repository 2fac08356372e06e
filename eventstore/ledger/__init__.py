"""The global order of events: the feed, the Merkle tree, checkpoints, bundles and verification."""
