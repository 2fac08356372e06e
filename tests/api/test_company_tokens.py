"""The API, for callers who have a JWT from a real OpenID Connect server."""

import json
import logging
import re

import httpx
import pytest

from eventstore import Actor
from eventstore.access import oidc
from eventstore.errors import InvalidInputError
from eventstore.settings import Settings
from eventstore_api.app import create_app
from tests.support.api import api_server, problem, sse_events
from tests.support.cli import Cli
from tests.support.company import AUDIENCE, ROLES
from tests.support.frames import events_of, record, status, task
from tests.support.issuer import FakeIssuer
from tests.support.postgres import all_that_is_stored


async def test_groups_give_roles_and_the_person_is_the_actor(company, url, store, key, sql, caplog):
    await record(store, task(), task("u"))
    company.people["u-both"] = {"groups": ["compliance", "agents"]}
    company.people["u-one"] = {"groups": "compliance"}
    company.people["u-none"] = {}
    caplog.set_level(logging.INFO, "eventstore")
    async with company.server(url, key_file=key.file, log_reads=True) as api:
        ann, otto, both, one, nina, none = [
            await company.client(api, f"u-{name}")
            for name in ("ann", "otto", "both", "one", "nina", "none")
        ]
        assert (await ann.get("/v1/tasks/t")).is_success
        [read] = [line.fields for line in caplog.records if line.message == "read"]
        assert (read["person"], read["tokenName"], read["contextId"]) == ("u-ann", None, "c")
        assert (await one.get("/v1/search?q=it")).is_success
        assert problem(await ann.post("/v1/tasks/t/cancel")) == (403, "forbidden")
        assert "none of your groups" in (await nina.get("/v1/tasks")).json()["detail"]
        assert "no 'groups' claim" in (await none.get("/v1/tasks")).json()["detail"]
        assert problem(await nina.get("/metrics")) == (403, "forbidden")

        namesake = await api.client("auditor", name="u-both")
        for http in (both, namesake):
            assert (await http.post("/v1/tasks/t/notes", json={"text": "seen"})).is_success
        assert (await both.post("/v1/tasks/t/cancel")).is_success
        hold = {"contextId": "c", "reason": "why"}
        assert problem(await both.post("/v1/holds", json=hold)) == (403, "forbidden")
        assert (await otto.post("/v1/holds", json=hold)).is_success
        assert (await ann.get("/v1/contexts/c/bundle")).is_success

    person, token = Actor("person", "u-both"), Actor("token", "u-both")
    assert [event.actor for event in await events_of(store)][1:] == [person, token, person]
    acts = {act.type: act.actor for act in (await store.acts()).items}
    assert acts == {
        "export.context": Actor("person", "u-ann"),
        "hold.placed": Actor("person", "u-otto"),
    }
    assert (await store.verify()).problems == []
    kept = all_that_is_stored(sql) + str([vars(line) for line in caplog.records])
    assert ann.headers["Authorization"][-40:] not in kept
    assert "Ann Auditor" not in kept


async def test_a_claim_binds_a_person_to_one_owner_or_they_are_refused(company, url, store):
    for owner in ("acme", "rival", ""):
        await store.append(task(f"of {owner}"), owner=owner)
    odd = [None, "", ["acme", "rival"], True, "[administration]", "x" * 256]
    for number, org in enumerate(odd):
        company.people[f"u-{number}"] = {"groups": ["on-call"]} | (
            {} if org is None else {"org": org}
        )
    async with company.server(url, owner_claim="org") as api:
        ann = await company.client(api, "u-ann")
        assert [t["taskId"] for t in (await ann.get("/v1/tasks")).json()["items"]] == ["of acme"]
        assert problem(await ann.get("/v1/tasks?owner=rival")) == (404, "not-found")
        for number in range(len(odd)):
            response = await (await company.client(api, f"u-{number}")).get("/v1/tasks")
            assert problem(response) == (403, "forbidden")
            assert "claim 'org'" in response.json()["detail"]


async def test_a_token_for_another_audience_or_by_another_issuer_is_refused(company, url):
    async with company.server(url) as api:
        response = await (await company.client(api, "u-otto", "payroll")).get("/v1/tasks")
        assert problem(response) == (401, "unauthorized")
        assert "Audience doesn't match" in response.json()["detail"]
        other, http = FakeIssuer(), await api.client(None)
        other.url = company.url
        claims = {"iss": company.url, "aud": AUDIENCE, "groups": ["on-call"]}
        for header in (
            other.bearer(**claims),
            other.bearer(**claims, algorithm="none"),
            "Bearer opaque",
            "Bearer \xff.\xff.\xff",
            "",
        ):
            response = await http.get("/v1/tasks", headers={"Authorization": header.encode("l1")})
            assert problem(response) == (401, "unauthorized")


async def test_an_expired_token_is_refused_and_its_streams_end(company, url, store):
    await store.append(task())
    async with company.server(url) as api:
        ann, namesake = await company.client(api, "u-ann"), await api.client(name="u-ann")
        async with (
            ann.stream("GET", "/v1/tasks/t/stream") as hers,
            namesake.stream("GET", "/v1/tasks/t/stream") as other,
        ):
            company.let_pass()
            assert len([event async for event in sse_events(hers)]) == 1
            await store.append(status("completed"))
            assert len([event async for event in sse_events(other)]) == 2
        assert "expired" in (await ann.get("/v1/tasks")).json()["detail"]


async def test_a_new_key_is_taken_and_the_old_one_dropped(company, url, monkeypatch):
    monkeypatch.setattr(oidc, "RETRY_SECONDS", 0)
    async with company.server(url) as api:
        old = await company.client(api, "u-ann")
        assert (await old.get("/v1/tasks")).is_success
        company.set(new_key=True)
        assert (await (await company.client(api, "u-ann")).get("/v1/tasks")).is_success
        assert problem(await old.get("/v1/tasks")) == (401, "unauthorized")


async def test_with_the_issuer_down_store_tokens_work_and_a_jwt_is_to_be_sent_again(
    company, url, monkeypatch
):
    async with company.server(url) as api:
        ann = await company.client(api, "u-ann")
        company.set(is_down=True)
        for _ in range(2):
            assert problem(await ann.get("/v1/tasks")) == (503, "issuer-unavailable")
        assert (await (await api.client()).get("/v1/tasks")).is_success
        company.set(is_down=False)
        monkeypatch.setattr(oidc, "RETRY_SECONDS", 0)
        assert (await ann.get("/v1/tasks")).is_success
        company.set(is_down=True)
        assert (await ann.get("/v1/tasks")).is_success


@pytest.mark.parametrize("claim", [None, "org"])
async def test_an_end_users_own_jwt_has_their_conversations(company, url, store, claim):
    owner = "acme" if claim else "u-nina"
    await store.append(task("hers", ask="Plan my trip"), owner=owner, subject="u-nina")
    await store.append(task("his", ask="Raise my pay"), owner=owner, subject="u-bob")
    await store.append(task("elsewhere", "d"), owner="rival", subject="u-nina")
    async with company.server(url, oidc_roles=["subject=*"], owner_claim=claim) as api:
        nina = await company.client(api, "u-nina")
        [context] = (await nina.get("/v1/contexts")).json()["items"]
        assert (context["title"], context["tasks"]) == ("Plan my trip", 1)
        assert problem(await nina.post("/v1/tasks/his/cancel")) == (404, "task-not-found")
        assert problem(await nina.post("/v1/events", json=task("new"))) == (403, "forbidden")
        assert (await nina.post("/v1/tasks/hers/cancel")).is_success
    assert (await events_of(store, "hers", owner=owner))[-1].actor == Actor("client", "u-nina")


async def test_erasing_an_auditor_as_a_subject_leaves_what_they_did_as_an_auditor(
    company, url, store
):
    await store.append(task("hers", "c1"), owner="acme", subject="u-ann")
    await store.append(task("his", "c2"), owner="acme", subject="u-bob")
    async with company.server(url, oidc_roles=[*ROLES, "subject=*"], owner_claim="org") as api:
        ann = await company.client(api, "u-ann")
        assert (await ann.post("/v1/tasks/his/notes", json={"text": "seen"})).is_success
        assert problem(await ann.post("/v1/tasks/his/cancel")) == (404, "task-not-found")
        assert (await ann.post("/v1/tasks/hers/cancel")).is_success
    await store.redact(owner="acme", subject="u-ann", reason="Asked for")
    canceled = (await events_of(store, "hers", owner="acme"))[1]
    assert canceled.actor.id.startswith("[erased")
    began, noted = await events_of(store, "his", owner="acme")
    assert began.payload
    assert (noted.actor, noted.payload) == (Actor("person", "u-ann"), {"text": "seen"})
    assert (await store.verify()).problems == []


WHOLE = {"oidc_issuer": "https://id.example", "oidc_audience": "a", "oidc_roles": ["auditor=g"]}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({**WHOLE, "oidc_audience": None}, "both --oidc-issuer and --oidc-audience"),
        ({"owner_claim": "org"}, "both --oidc-issuer and --oidc-audience"),
        ({"oidc_roles": ["auditor=g"]}, "--oidc-role needs --oidc-issuer"),
        ({"oidc_client_secret": "s"}, "EVENTSTORE_OIDC_CLIENT_SECRET needs --oidc-issuer"),
        ({**WHOLE, "oidc_roles": None}, "at least one --oidc-role"),
        ({**WHOLE, "oidc_roles": ["compliance=auditor"]}, "The roles are writer, auditor"),
        ({**WHOLE, "oidc_roles": ["auditor="]}, "takes ROLE=GROUP"),
        ({**WHOLE, "oidc_roles": "auditor=cn=a,ou=b"}, "not 'ou=b'"),
        ({**WHOLE, "oidc_roles": "[auditor"}, "EVENTSTORE_OIDC_ROLES"),
        ({**WHOLE, "oidc_roles": ["operator=*"]}, "would let in everyone"),
        ({**WHOLE, "oidc_issuer": "http://id.example"}, "https://"),
        ({**WHOLE, "owner_claim": " "}, "--owner-claim is empty"),
        ({**WHOLE, "public_url": "audit.example.com"}, "--public-url is a scheme and a host"),
    ],
)
def test_wrong_options_are_refused_with_their_cause(url, settings, cause):
    with pytest.raises(InvalidInputError, match=re.escape(cause)):
        create_app(Settings(database_url=url, **settings))


async def test_without_an_issuer_there_is_no_company_sign_in(url):
    async with api_server(url) as api:
        http = await api.client(None)
        assert "company" not in (await http.get("/console/sign-in")).text
        assert (await http.get("/console/company")).status_code == 404


async def test_serve_takes_options_and_variables_and_checks_the_issuer(company, url):
    company.people["u-ann"]["groups"] = ["cn=audit,ou=staff"]
    company.set()
    bearer = {"Authorization": f"Bearer {await company.jwt('u-ann')}"}
    role = "auditor=cn=audit,ou=staff"
    options = "serve", "--port", 0, "--oidc-audience", AUDIENCE
    wrong = Cli(url)(*options, "--oidc-role", role, "--oidc-issuer", f"{company.url}/x", status=1)
    assert "Check --oidc-issuer" in wrong.stderr
    cli = Cli(url, EVENTSTORE_OIDC_ISSUER=company.url, EVENTSTORE_OIDC_ROLES=json.dumps([role]))
    company.set(is_down=True)
    with cli.running(*options) as server:
        address = re.search(r"http\S+", server.stdout.readline())[0]
        company.set(is_down=False)
        async with httpx.AsyncClient(trust_env=False, verify=False, timeout=60) as http:
            assert (await http.get(f"{address}/v1/stats", headers=bearer)).is_success
