"""The number inside one of the SDK's version markers."""

from a2a.server.cluster import TaskVersion

from eventstore.errors import InvalidInputError


def version_number(version: TaskVersion) -> int:
    # The marker has no accessor, but it hashes as its value does, and a small integer is its hash.
    number = hash(version)
    if version != TaskVersion(number):
        raise InvalidInputError(f"{version!r} is not a version that this store gave out.")
    return number
