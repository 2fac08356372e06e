"""A turn's state machine, under every order of what can happen to a turn."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore.model.executions import LeaseStep
from eventstore.model.lifecycle import TaskState
from eventstore.model.turns import JOINED, LeaseState, Phase, Result, Signal, Standing, TurnState

AT_ANY_MOMENT = [
    Signal.ENDED_ELSEWHERE,
    Signal.ENDED_HERE,
    Signal.LOST,
    Signal.LINGERED,
    Signal.CUT,
]
FROM_THE_EXECUTOR = [Signal.REPLIED, Signal.LEASE_SENT, Signal.LEASE_TAKEN, Signal.LEASE_GONE]
OVER = Phase.CLOSED, Phase.REFUSED


def step_ends(state):
    others = {
        Phase.QUEUED: [Signal.DECLINED],
        Phase.RUNNING: [Signal.TIME_UP],
        Phase.RETURNED: [Signal.RAISED, Signal.DECLINED],
    }
    ends = [Signal.DONE, Signal.WRITE_FAILED, *others.get(state.phase, ())]
    return [] if state.phase in OVER else ends


def possible(state):
    return step_ends(state) + AT_ANY_MOMENT + FROM_THE_EXECUTOR * state.is_executing


def check(before, signal, after):
    # The caller is told one thing, once.
    assert before.result in (None, after.result)
    # It is told something by the end, unless only the log can say.
    assert after.phase not in OVER or after.result or after.is_elsewhere
    if after.phase is not before.phase:
        assert signal in step_ends(before)
        # Only an open request starts an executor or fails a task.
        assert after.phase not in (Phase.RUNNING, Phase.FAILING) or after.is_open
        # A lost execution begins no closing write.
        writes = Phase.DROPPING, Phase.TURNING_AWAY, Phase.RELEASING, Phase.REPORTING
        assert not (before.is_elsewhere and after.phase in writes) or before.phase is Phase.FAILING
        # A lease that it may have is given back, or its task has ended, or the supervisor finds it.
        if after.phase is Phase.CLOSED and signal is not Signal.WRITE_FAILED and after.is_open:
            assert after.lease is LeaseState.FREE
    assert before.is_open or not after.is_open
    assert not before.is_elsewhere or after.is_elsewhere
    if before.standing is Standing.STOPPED:
        assert after.standing is Standing.STOPPED
    if after.standing is Standing.STOPPED and after.is_executing:
        assert after.result is not None, "a cancel is answered while the executor still runs"
    if after.result is Result.ERROR and not before.result and signal is not Signal.WRITE_FAILED:
        assert before.phase in (Phase.REPORTING, Phase.TURNING_AWAY)
    if before.standing is Standing.STOPPED and before.is_on_record and not before.result:
        assert after.result is not Result.ERROR or before.phase is Phase.TURNING_AWAY
    assert not (after.withholds_frames and (after.result or after.phase in OVER))


def reachable():
    seen, waiting = {TurnState()}, [TurnState()]
    while waiting:
        state = waiting.pop()
        for signal in possible(state):
            check(state, signal, after := state.after(signal))
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    return seen


def test_every_state_that_can_be_reached_keeps_the_rules_and_comes_to_an_end():
    states = reachable()
    assert {state.phase for state in states} == set(Phase)
    assert {state.standing for state in states} == set(Standing)
    for state in states:
        for _ in Phase:
            state = state if state.phase in OVER else state.after(Signal.DONE)
        assert state.phase in OVER
        assert state.after(Signal.FOUND_ANSWER).result is not None


# A drain is a loss and then a cut, and a time limit is followed by a cancel.
HAPPENINGS = {
    "cancel": [Signal.ENDED_ELSEWHERE],
    "loss": [Signal.LOST],
    "drain": [Signal.LOST, Signal.CUT],
    "time limit": [Signal.TIME_UP, Signal.ENDED_ELSEWHERE],
    "failed write": [Signal.WRITE_FAILED],
    "raise": [Signal.RAISED],
    "step": [Signal.DONE],
}


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*HAPPENINGS, "step", "step"]), max_size=12))
def test_any_order_of_cancel_loss_drain_time_limit_and_failed_write(order):
    state, was_canceled_first = TurnState(), False
    for signal in [signal for name in order for signal in HAPPENINGS[name]] + [Signal.DONE] * 7:
        if signal in possible(state):
            if signal is Signal.ENDED_ELSEWHERE and state.is_open and state.is_executing:
                was_canceled_first = state.result is None
            check(state, signal, state := state.after(signal))
    assert state.phase in OVER
    assert state.result is Result.ANSWER or not was_canceled_first


def test_a_step_that_a_phase_does_not_have_is_a_fault():
    with pytest.raises(AssertionError, match="CLOSED cannot take DONE"):
        JOINED.after(Signal.DONE)


def test_a_lease_is_held_while_the_agent_owes_work():
    running = TurnState().after(Signal.DONE).after(Signal.DONE)
    steps = [running.lease_step(state) for state in (None, TaskState.WORKING, TaskState.FAILED)]
    assert (running.lease, steps) == (LeaseState.HELD, [None] * 3)
    assert running.lease_step(TaskState.AUTH_REQUIRED) is LeaseStep.RELEASE
    waiting = running.after(Signal.LEASE_SENT).after(Signal.LEASE_GONE)
    assert waiting.lease_step(TaskState.WORKING) is LeaseStep.TAKE
    assert waiting.after(Signal.DONE).lease_step(TaskState.WORKING) is None
