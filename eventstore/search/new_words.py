"""Whether a long task's new words can be indexed without reading all of it."""

from eventstore.model.document import Document
from eventstore.model.drafts import messages_in
from eventstore.model.fold import fold
from eventstore.model.merging import as_sent, is_patched
from eventstore.model.protocol import Role
from eventstore.model.threads import may_join, sent_with
from eventstore.search.words import has_word_break


def has_all_new_words(earlier: list[Document], new: list[Document]) -> bool:
    """Whether these, the last payloads of a task, are enough to find each word that is new.

    They are not if one is a patch, or if a text may go on with a word that began before them.
    """
    if any(map(is_patched, (*earlier, *new))):
        return False
    before = [one for whole in earlier for one in as_sent(whole)]
    if any(may_join(sent_with(payload, one)) for payload in new for one in messages_in(payload)):
        said = [message for payload in before for message in messages_in(payload)]
        if all(one.get("role") == Role.AGENT for one in said) and not has_word_break(
            _words_in(said)
        ):
            return False
    known = {
        artifact.get("artifactId", "")
        for artifact in fold(before).get("artifacts", ())
        if has_word_break(_words_in([artifact]))
    }
    for payload in new:
        if update := payload.get("frame", {}).get("artifactUpdate"):
            artifact_id = update.get("artifact", {}).get("artifactId", "")
            if update.get("append") and artifact_id not in known:
                return False
            known.add(artifact_id)
    return True


def _words_in(holders: list[Document]) -> str:
    return "".join(part.get("text", "") for holder in holders for part in holder.get("parts", ()))
