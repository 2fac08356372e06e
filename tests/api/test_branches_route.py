from contextlib import asynccontextmanager
from urllib.parse import quote

import httpx
import pytest

from eventstore_api.app import create_app
from tests.support.frames import task


@asynccontextmanager
async def client_of(url):
    app = create_app(url)
    async with (
        app.router.lifespan_context(app),
        httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as http,
    ):
        yield http


@pytest.fixture
async def http(url):
    async with client_of(url) as http:
        yield http


@pytest.mark.parametrize("name", ["c", "a/b:c%2F d?#", "任务" * 127, "x/branches"])
async def test_branches_are_served_for_any_id(http, store, name):
    await store.append(task(context_id=name, metadata={"n": 9007199254740993, "\0": 1}), owner="o")
    response = await http.get(f"/v1/contexts/{quote(name, safe='')}/branches?owner=o")
    assert response.json() == (await store.branches(name, owner="o")).to_json()
    assert response.json()["branches"][0]["task"]["metadata"]["n"] == 9007199254740993


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("/v1/contexts/c/branches", 404, "context-not-found"),
        ("/v1/contexts/a%00b/branches", 400, "invalid-input"),
        (f"/v1/contexts/{'x' * 256}/branches", 400, "invalid-input"),
        ("/v1/nothing", 404, "not-found"),
    ],
)
async def test_errors_are_problem_documents(http, store, path, status, code):
    await store.append(task(), owner="someone else")
    response = await http.get(path)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.headers["content-type"] == "application/problem+json"
    assert "someone else" not in response.text


async def test_a_database_that_is_down_gives_503(proxy):
    async with client_of(proxy.url) as http:
        proxy.go_down()
        assert (await http.get("/v1/contexts/c/branches")).status_code == 503


async def test_a_foreign_host_name_is_refused(http):
    assert (await http.get("/healthz", headers={"host": "example.com"})).status_code == 400
    assert (await http.get("/healthz", headers={"host": "[::1]:8000"})).status_code == 200


async def test_the_openapi_document_types_the_answer(http):
    schemas = (await http.get("/openapi.json")).json()["components"]["schemas"]
    assert "supersededBy" in schemas["Branch"]["properties"]
