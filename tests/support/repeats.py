"""How often a test repeats itself with other seeded inputs."""

is_long = False
"""Whether pytest was given `--long`."""


def repeats(at_length):
    return at_length if is_long else at_length // 3
