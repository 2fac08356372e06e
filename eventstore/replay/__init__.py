"""Playing a recording to a client, and sending it to a live agent again."""

from eventstore.audit.recording import Recording, Step
from eventstore.replay.forking import ForkReport, fork
from eventstore.replay.report import RerunReport
from eventstore.replay.rerunning import rerun
from eventstore.replay.server import replay_server

__all__ = ["ForkReport", "Recording", "RerunReport", "Step", "fork", "replay_server", "rerun"]
