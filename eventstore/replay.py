"""Replay and rerun, for a user's own tests."""

from eventstore.a2a.replay.rerun import RerunReport, rerun
from eventstore.a2a.replay.server import replay_server
from eventstore.audit.recording import Recording, Step

__all__ = ["Recording", "RerunReport", "Step", "replay_server", "rerun"]
