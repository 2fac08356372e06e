"""How a message asks for the steps that an operator has given it, in a fork or a rerun.

They are recorded in the new context, for the id of a message that is yet to be sent. That message
asks for them, so that a server which does not have them refuses it.
"""

import hashlib

from eventstore.model.document import Document

ASKS_FOR_STEPS = {"reusesSteps": True}
"""In a message's `rerunOf`."""
NOT_GIVEN = "This message is to reuse recorded steps, and none wait for it here."


def asks_for_steps(message: Document) -> bool:
    original = message.get("metadata", {}).get("rerunOf")
    return isinstance(original, dict) and ASKS_FOR_STEPS.items() <= original.items()


def request_for(message_id: str) -> str:
    return hashlib.blake2b(message_id.encode(), digest_size=16).hexdigest()
