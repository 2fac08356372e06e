"""The pages of the lists of tasks and contexts, each read in the order of an index."""
