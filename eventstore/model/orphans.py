"""What becomes of a task whose execution was lost."""

from enum import StrEnum, auto

from eventstore.errors import InvalidInputError

MOST_RESUMES = 3


class OrphanPolicy(StrEnum):
    LEAVE = auto()
    FAIL = auto()
    RESUME = auto()

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InvalidInputError(f"orphans must be 'leave', 'fail' or 'resume', not {value!r}.")

    @property
    def is_loss_final(self) -> bool:
        """Whether nobody takes a lost request up. Its caller is told so, and may send another."""
        return self is OrphanPolicy.LEAVE

    def resumes(self, attempt: int = 1) -> bool:
        """Whether this attempt is followed by another, if it is lost."""
        return self is OrphanPolicy.RESUME and attempt <= MOST_RESUMES

    def what_follows(self, task_id: str) -> str:
        """For a caller whose request was given up before its first frame."""
        if self.resumes():
            return (
                f"Another replica will run it again, as task {task_id!r}, which may not exist yet."
            )
        return "It was accepted, and has been stopped."
