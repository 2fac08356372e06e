"""What people type, through the routes."""

import pytest

from tests.support.api import problem
from tests.support.frames import record, status, task


@pytest.fixture(autouse=True)
async def tasks(store):
    await record(store, task("3f2a-9c", "conversation"), task("asks"), task("slow"), task("broke"))
    await record(store, status("input-required", "asks"), status("failed", "broke"))
    await store.cancel("slow", reason="Łódź is too slow")


async def test_times_durations_and_states_are_read_as_the_command_reads_them(http):
    for query, ids in [
        ("state=input required", "asks"),
        ("state=canceled,failed&createdAfter=yesterday", "broke slow"),
        ("endedAfter=7d&endedBefore=1 Dec 2126&order=longest-idle", "broke slow"),
        ("reason=TOO SLOW&activeAfter=2020/12/01&activeBefore=2126-12", "slow"),
        ("reason=slow&createdAfter=2020-12-01 09:30 +01:00", "slow"),
        ("reason=slow&createdAfter=Tue Dec 1 09:30:00 2020", "slow"),
        ("createdBefore=2020-12-01 09:30 UTC", ""),
        ("idle=P30D", ""),
    ]:
        page = (await http.get(f"/v1/tasks?{query}")).json()
        assert [one["taskId"] for one in page["items"]] == ids.split(), query
    assert (await http.get("/v1/reports/task-count?state=canceled,failed")).json() == {"tasks": 2}
    assert len((await http.get("/v1/search?q=lodz&state=canceled")).json()["items"]) == 1
    assert (await http.get("/v1/search?q=lodz&state=failed")).json()["items"] == []


async def test_what_is_doubtful_is_refused_with_its_cause(http):
    erasing = await http.post("/v1/redactions", json={"olderThan": "6M", "reason": "x"})
    answers = [(erasing, "6mo for months, or 6m for minutes")]
    for path, cause in [
        ("tasks?idle=6M", "6mo for months"),
        ("tasks/slow?at=03/04/2026", "ambiguous: write 2026-04-03 or 2026-03-04"),
        ("search?q=x&createdAfter=today&createdBefore=yesterday", "reversed: createdAfter is"),
        ("reports/cancellations?after=2026-12-01&before=2026-12-01", "the day after it"),
        ("tasks?state=canceled,dead", "Unknown task state 'dead'"),
        ("tasks?reason=", "The reason is empty"),
    ]:
        answers.append((await http.get(f"/v1/{path}"), cause))
    for answer, cause in answers:
        assert problem(answer) == (400, "invalid-input")
        assert cause in answer.json()["detail"]


async def test_a_near_match_is_named_but_never_taken_nor_told_to_another_owner(api, http):
    rival = await api.client(owner="rival")
    for method, path, meant in [
        ("GET", "tasks/3f2a", "3f2a-9c"),
        ("GET", "compare?left=slow&right=Broke", "broke"),
        ("GET", "contexts/%20conversation/branches", "conversation"),
        ("GET", "contexts/conv/events/1/proof", "conversation"),
        ("POST", "tasks/3F2A-9C/cancel", "3f2a-9c"),
    ]:
        answer = await http.request(method, f"/v1/{path}")
        assert answer.status_code == 404
        assert answer.json()["detail"].endswith(f"Did you mean {meant!r}?")
        answer = await rival.request(method, f"/v1/{path}")
        assert (answer.status_code, "Did you mean" in answer.text) == (404, False)
