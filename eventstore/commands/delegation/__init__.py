"""Finding the delegated work that an erasure or an export takes along."""
