"""Which task took over from which. What is not declared is inferred, and says so."""

from bisect import bisect
from collections import defaultdict

from eventstore.audit.story import Story
from eventstore.model.events import Record
from eventstore.model.lifecycle import TaskState


class Successor(Record):
    task_id: str
    inferred: bool


class Succession:
    """`stories` are a context's, in order of creation."""

    def __init__(self, stories: list[Story]) -> None:
        self.superseded_by: dict[str, Successor] = {}
        self.continued_by: dict[str, Successor] = {}
        self.referenced_by: dict[str, list[Story]] = defaultdict(list)

        next_sibling: dict[frozenset[str], Story] = {}
        for story in reversed(stories):
            parents = frozenset(story.references) - {story.task_id}
            if successor := _superseder(story, next_sibling.get(parents) if parents else None):
                self.superseded_by[story.task_id] = successor
            next_sibling[parents] = story
        for story in stories:
            for task_id in story.references.keys() - {story.task_id}:
                self.referenced_by[task_id].append(story)
        for story in stories:
            if successor := self._continuer(story, stories):
                self.continued_by[story.task_id] = successor

    def _continuer(self, story: Story, stories: list[Story]) -> Successor | None:
        if story.ending is None:
            return None
        later = [
            other
            for other in self.referenced_by.get(story.task_id, ())
            if other.first.sequence > story.first.sequence
        ]
        if later:
            # The work went on in the first of them that was not itself a dead end.
            live = (other for other in later if other.state != TaskState.CANCELED)
            return Successor(task_id=next(live, later[-1]).task_id, inferred=False)
        if story.state == TaskState.CANCELED and story.task_id not in self.superseded_by:
            after = bisect(stories, story.ending.sequence, key=lambda other: other.first.sequence)
            if after < len(stories):
                return Successor(task_id=stories[after].task_id, inferred=True)
        return None


def _superseder(story: Story, sibling: Story | None) -> Successor | None:
    if story.ending is None or story.state != TaskState.CANCELED:
        return None
    if declared := story.ending.links.get("supersededBy"):
        return Successor(task_id=declared, inferred=False)
    if sibling is not None and story.ending.actor.kind != "reaper":
        return Successor(task_id=sibling.task_id, inferred=True)
    return None
