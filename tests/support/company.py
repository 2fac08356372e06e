"""A real OpenID Connect server, npm's oidc-provider, and servers that trust it."""

import subprocess
import time
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import httpx
from authlib.integrations.httpx_client import AsyncOAuth2Client

from eventstore.access import oidc
from tests.support.api import api_server
from tests.support.programs import node_project

AUDIENCE = "eventstore"
ROLES = ["auditor=compliance", "operator=on-call", "writer=agents"]
ID_SECONDS = 300
_PRODUCT = "http://127.0.0.1/product"


@contextmanager
def running_provider(folder):
    """Gives its URL."""
    environment = node_project(Path(__file__).with_name("oidc_provider"), folder)
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            ["node", "server.js"], cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log
        ) as node,
    ):
        try:
            url = node.stdout.readline().decode().strip()
            assert url, (folder / "log").read_text()
            yield url
        finally:
            node.kill()


class Company:
    def __init__(self, url, monkeypatch):
        self.url, self.grants = url, []
        self.people = {
            "u-ann": {"name": "Ann Auditor", "groups": ["compliance", "chess"], "org": "acme"},
            "u-otto": {"name": "Otto Operator", "groups": ["on-call"], "org": "acme"},
            "u-nina": {"name": "Nina Nobody", "groups": ["chess"], "org": "acme"},
        }
        self._setup = {
            "clients": [AUDIENCE],
            "redirects": [_PRODUCT],
            "secret": None,
            "refresh_tokens": True,
            "fat_id_token": False,
            "id_seconds": ID_SECONDS,
            "access_seconds": ID_SECONDS,
            "ahead": 0,
        }
        real = time.time
        monkeypatch.setattr(time, "time", lambda: real() + self._setup["ahead"])
        # PyJWT has its own clock, by which a token from the future is not valid yet.
        monkeypatch.setattr(oidc, "_SKEW_SECONDS", 86400)
        self._http = httpx.Client(trust_env=False, verify=False)
        self.set()
        self.grants.clear()

    def set(self, *, new_key=False, **changes):
        """It also sends `people`, and gives what the server has granted and revoked so far."""
        self._setup |= changes
        setup = self._setup | {"people": self.people, "new_key": new_key}
        self.grants += self._http.post(f"{self.url}/setup", json=setup).json()
        return self.grants

    def let_pass(self, seconds=ID_SECONDS + 1):
        """On the issuer's clock and on this process's."""
        self.set(ahead=self._setup["ahead"] + seconds)

    def allow(self, origin):
        self.set(redirects=[*self._setup["redirects"], f"{origin}/console/callback"])

    @asynccontextmanager
    async def server(self, url, **settings):
        usual = {"oidc_issuer": self.url, "oidc_audience": AUDIENCE, "oidc_roles": ROLES}
        async with api_server(url, **usual | settings) as api:
            self.allow(api.url)
            yield api

    async def log_in(self, url, sub):
        """Go through its pages, and give the address to which it sends the browser back."""
        async with httpx.AsyncClient(base_url=self.url, trust_env=False, verify=False) as http:
            form = (await http.get(url)).headers["location"]
            onward = (await http.post(form, data={"sub": sub})).headers["location"]
            return (await http.get(onward)).headers["location"]

    async def sign_in(self, api, sub):
        """A client that has been through the flow, and the console's last answer to it."""
        http = await api.client(None)
        there = (await http.get("/console/company")).headers["location"]
        return http, await http.get(await self.log_in(there, sub))

    async def jwt(self, sub, audience=AUDIENCE):
        """An access token, as a product's own client gets one."""
        options = {"scope": "openid", "redirect_uri": _PRODUCT, "code_challenge_method": "S256"}
        async with AsyncOAuth2Client(AUDIENCE, trust_env=False, verify=False, **options) as client:
            url, _ = client.create_authorization_url(
                f"{self.url}/auth", code_verifier="v" * 43, resource=f"urn:{audience}"
            )
            back = await self.log_in(url, sub)
            given = await client.fetch_token(
                f"{self.url}/token", authorization_response=back, code_verifier="v" * 43
            )
        return given["access_token"]

    async def client(self, api, sub, audience=AUDIENCE):
        http = await api.client(None)
        http.headers["Authorization"] = f"Bearer {await self.jwt(sub, audience)}"
        return http
