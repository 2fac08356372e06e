"""Histories, holds, retention and who did what, over HTTP and in the console."""

import json
import logging
from datetime import timedelta

import pytest

from eventstore import verify_history
from eventstore.access.rules import Action
from eventstore.access.tokens import revoke_token
from eventstore.errors import InvalidInputError
from eventstore.model.events import ADMINISTRATION, EventType, Record
from eventstore.postgres.schema import SCHEMA_VERSION
from eventstore.types import Page
from eventstore_api.dependencies import CurrentService
from eventstore_api.responses import as_json
from eventstore_api.v1.authorization import authorized_router, needs
from tests.support.api import api_server, problem, sse_events
from tests.support.customers import write_customers
from tests.support.frames import task
from tests.support.postgres import value


@pytest.fixture
async def api(url, store, key):
    await write_customers(store)
    async with api_server(url, key_file=key.file, log_reads=True) as running:
        yield running


async def test_a_history_is_downloaded_by_those_who_may_and_goes_on_record(api, key, tmp_path):
    auditor, customer = await api.client("auditor", name="firm"), await api.client(owner="globex")
    for http, query, whose in [
        (auditor, "owner=acme", ("acme", None, 5)),
        (auditor, "subject=alice&allOwners=true", (None, "alice", 5)),
        (customer, "subject=alice", ("globex", "alice", 1)),
    ]:
        response = await http.get(f"/v1/history?{query}")
        (archive := tmp_path / "history.zip").write_bytes(response.content)
        found = verify_history(archive, public_key=key.public)
        assert (found.authentic, (found.owner, found.subject, found.contexts)) == (True, whose)
    assert problem(await customer.get("/v1/history?owner=acme")) == (404, "not-found")
    assert problem(await auditor.get("/v1/history")) == (400, "invalid-input")
    assert problem(await (await api.client("writer")).get("/v1/history")) == (403, "forbidden")
    await auditor.get("/v1/contexts/his/bundle?owner=acme")
    acts = (await auditor.get("/v1/acts?owner=acme&topic=export")).json()["items"]
    assert [(act["type"], act["actor"]["id"], act["subject"]) for act in acts] == [
        ("export.context", "firm", None),
        ("export.history", "firm", "alice"),
        ("export.history", "firm", None),
    ]
    assert {act["owner"] for act in (await customer.get("/v1/acts")).json()["items"]} == {"globex"}


async def test_an_owners_operator_holds_and_sets_rules_for_that_owner_alone(api):
    acme, globex = await api.client(owner="acme"), await api.client(owner="globex")
    asked = {"subject": "alice", "reason": "Case 1"}
    assert problem(await (await api.client("auditor")).post("/v1/holds", json=asked))[0] == 403
    [hold] = (await acme.post("/v1/holds", json=asked)).json()["items"]
    assert problem(await acme.post("/v1/redactions", json=asked)) == (409, "on-hold")
    assert (await globex.get("/v1/holds")).json() == {"items": []}
    assert problem(await globex.post(f"/v1/holds/{hold['id']}/release")) == (404, "not-found")

    colleague = await api.client(owner="acme")
    assert problem(await colleague.post(f"/v1/holds/{hold['id']}/release")) == (403, "forbidden")

    assert problem(await acme.put("/v1/retention", json={})) == (400, "invalid-input")
    assert (await acme.put("/v1/retention", json={"redactAfter": "0s"})).json()["owner"] == "acme"
    assert (await globex.get("/v1/retention")).json() == {"items": []}
    assert (await globex.post("/v1/retention/apply")).json()["redacted"]["payloads"] == 0
    plan = (await acme.post("/v1/retention/apply", json={"dryRun": True})).json()
    assert (plan["redacted"]["tasks"], plan["holds"]) == (2, [hold["id"]])
    assert (await acme.post(f"/v1/holds/{hold['id']}/release")).json() == hold
    assert (await acme.post("/v1/retention/apply")).json()["redacted"]["tasks"] == 5
    assert (await acme.delete("/v1/retention")).is_success
    assert (await acme.get("/v1/retention")).json() == {"items": []}


async def test_acts_are_on_the_ledger_and_in_nobodys_data(api, store, sql, key):
    http = await api.client(name="on-call")
    await api.token("writer", "acme", "agent")
    for _ in range(2):
        await revoke_token(store, "agent")
    pages, cursor = [], ""
    while cursor is not None:
        page = (await http.get("/v1/acts", params={"limit": 2, "cursor": cursor})).json()
        pages += [(act["type"], act["facts"]["token"], act["owner"]) for act in page["items"]]
        cursor = page["nextCursor"]
    assert pages == [
        ("token.revoked", "agent", "acme"),
        ("token.created", "agent", "acme"),
        ("token.created", "on-call", None),
    ]
    for path in ("contexts", "feed?owner=acme"):
        assert ADMINISTRATION not in (await http.get(f"/v1/{path}")).text
    assert len((await http.get("/v1/feed?type=token.created")).json()["items"]) == 2
    await store.redact(older_than=timedelta(0), owner=None, reason="old")
    assert ADMINISTRATION not in {r.owner for r in (await store.verify()).redactions}
    for call in (
        store.append(task(), owner=ADMINISTRATION),
        store.note("x", context_id=f"{ADMINISTRATION}/token", owner=ADMINISTRATION),
        store.redact(whole_owner=True, owner=ADMINISTRATION, reason="cover up"),
    ):
        with pytest.raises(InvalidInputError):
            await call
    kept = await store.checkpoint(key.file)
    sql.execute("ALTER TABLE eventstore.events DISABLE TRIGGER USER")
    sql.execute("UPDATE eventstore.events SET more = '{}' WHERE type = 'token.revoked'")
    assert (await store.verify(checkpoints=kept)).problem.owner == ADMINISTRATION


def test_no_writer_can_append_an_act(sql):
    asked = "SELECT eventstore.is_administrative(%s) AND NOT eventstore.is_writable_unversioned(%s)"
    kinds = [str(kind) for kind in EventType if value(sql, asked, str(kind), str(kind))]
    assert kinds == list(EventType)[-16:]
    draft = {"owner": "", "context_id": "c", "type": "hold.released", "body": "{}"}
    draft = f"'{json.dumps([draft | {'schema': SCHEMA_VERSION}])}'"
    act = """'{"type": "hold.released", "facts": {}}'"""
    bad = """'{"type": "export.history", "actor_kind": "operator", "facts": {"subject": "x"}}'"""
    for call in (f"append({draft}, true)", f"record_signing({act})", f"record_signing({bad})"):
        with pytest.raises(Exception, match="cannot be"):
            sql.execute(f"SELECT eventstore.{call}")


async def test_every_read_of_content_is_logged_with_its_token_and_context(api, store, caplog):
    http = await api.client(owner="acme", name="reader")
    await http.post("/console/sign-in", data={"token": http.headers["authorization"][7:]})
    [file] = (await store.files("hers", owner="acme")).items
    paths = [f"/v1/tasks/a1{rest}" for rest in ("", "/events", "/stream", "/events?format=csv")]
    ends = "branches", "events", "files", f"files/{file.sha256}", "bundle"
    paths += [f"/v1/contexts/hers/{end}" for end in ends]
    paths += ["/v1/search?q=%22alice+asks%22", "/v1/compare?left=a1&right=a1", "/v1/feed?limit=2"]
    pages = (
        "context?id=hers",
        "task?id=a1",
        "event?context=hers&sequence=1",
        "search?q=%22alice+asks%22",
    )
    pages += "task.json?id=a1", "events.csv?id=hers", "bundle?id=hers"
    caplog.set_level(logging.INFO, "eventstore")

    def logged():
        lines = [record.fields for record in caplog.records if record.message == "read"]
        caplog.clear()
        return [(line["tokenName"], line["owner"], line["contextId"]) for line in lines]

    for path in [*paths, *(f"/console/{page}" for page in pages)]:
        assert (await http.get(path)).status_code == 200, path
        assert logged() == [("reader", "acme", "hers")], path
    async with http.stream("GET", "/v1/feed/stream") as response:
        await anext(events := sse_events(response))
        await events.aclose()
    assert logged()[0] == ("reader", "acme", "hers")
    await http.get("/console/")
    assert len(set(logged())) == 5
    await http.get("/v1/history")
    assert logged() == [("reader", "acme", None)]
    # A cancel's reason is content.
    await http.get("/v1/tasks")
    assert logged() == [("reader", "acme", "canceled-by-her")]
    await http.get("/v1/tasks?state=completed")
    await http.get("/v1/tasks/g1")
    assert logged() == []


async def test_reads_are_not_logged_unless_asked(url, store, caplog):
    await store.append(task())
    caplog.set_level(logging.INFO, "eventstore")
    async with api_server(url) as api:
        await (await api.client()).get("/v1/tasks/t")
    assert {record.message for record in caplog.records} == {"request"}


async def test_a_read_that_is_added_later_is_logged_without_a_word(url, store, caplog):
    class Novel(Record):
        context_id: str
        said: str

    router = authorized_router("New")

    @router.get("/novel", openapi_extra=needs(Action.READ))
    async def novel(service: CurrentService):
        return await as_json(
            service, Page(items=[Novel(context_id="c", said="so")], next_cursor=None)
        )

    caplog.set_level(logging.INFO, "eventstore")
    async with api_server(url, log_reads=True) as api:
        api.app.include_router(router)
        assert (await (await api.client(owner="acme")).get("/v1/novel")).is_success
    [line] = [record.fields for record in caplog.records if record.message == "read"]
    assert (line["route"], line["owner"], line["contextId"]) == ("/v1/novel", "acme", "c")
