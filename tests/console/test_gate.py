import re

from eventstore_api.console import actions, downloads, jobs, lists, news, pages
from tests.support.api import sse_events
from tests.support.frames import chunk, record, task, types_of


async def signed_in(api, role, owner=None):
    http = await api.client(None)
    await http.post("/console/sign-in", data={"token": await api.token(role, owner)})
    response = await http.get("/console/")
    assert "default-src 'none'" in response.headers["content-security-policy"]
    return http, re.search('name="csrf" value="(.*?)"', response.text)[1]


async def test_every_page_needs_the_cookie_and_keeps_to_its_owner(api, store):
    await record(store, task(ask="confidential"), chunk("confidential"), owner="acme")
    nobody, (stranger, csrf) = await api.client(None), await signed_in(api, "operator", "rival")
    asked = {"context": "c", "task": "t", "left": "t", "right": "t", "q": "confidential"}
    asked |= {"sequence": 1, "after": 1, "sha256": "0", "back": "/console/", "hold": "h"}
    form = {"csrf": csrf, "text": "x", "kind": "context", "name": "c", "reason": "x"}
    modules = pages, lists, downloads, actions, jobs, news
    for route in (route for module in modules for route in module.router.routes):
        [method] = route.methods
        params = {**asked, "id": "t" if re.search("task|news", route.path) else "c"}
        params.pop("context" if method == "POST" else "task")
        response = await nobody.request(method, route.path, params=params)
        assert response.headers["location"].startswith("/console/sign-in"), route.path
        named = {**params, "owner": "acme"}
        response = await stranger.request(method, route.path, params=named, data=form)
        assert response.status_code == 404, route.path
        if route.name == "news":
            continue
        response = await stranger.request(method, route.path, params=params, data=form)
        assert response.status_code in (200, 404)
        assert "acme" not in response.text
    async with stranger.stream("GET", "/console/news?context=c&after=") as stream:
        state, _ = await anext(events := sse_events(stream))
        await events.aclose()
    assert state == await api.service.lookups.context_state("rival", context_id="no such")
    assert (await stranger.get("/v1/tasks")).status_code == 401


async def test_a_form_needs_its_own_pages_proof_and_its_role(api, store):
    await store.append(task())
    operator, csrf = await signed_in(api, "operator")
    auditor, auditors_csrf = await signed_in(api, "auditor")
    cancel = "/console/cancel?task=t&back=/console/"
    for http, proof, headers in (
        (operator, "", {}),
        (operator, auditors_csrf, {}),
        (operator, csrf, {"Sec-Fetch-Site": "same-site"}),
        (operator, csrf, {"Origin": "http://example.com"}),
        (auditor, auditors_csrf, {}),
    ):
        assert (await http.post(cancel, data={"csrf": proof}, headers=headers)).status_code == 403
    assert await types_of(store) == ["task.created"]
    assert (await operator.post(cancel, data={"csrf": csrf})).status_code == 303
    proxied = {"Origin": "http://audit.example", "X-Forwarded-Host": "audit.example"}
    assert (await auditor.post("/console/sign-out", headers=proxied)).status_code == 303
    elsewhere = await operator.get("/console/sign-in?next=//example.com")
    assert elsewhere.headers["location"] == "/console/"
