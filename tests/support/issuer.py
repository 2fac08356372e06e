"""An OpenID Connect issuer on a loopback port."""

import time
import uuid

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

AUDIENCE = "the-agent"


class FakeIssuer:
    def __init__(self):
        self.keys, self.fetches = {}, 0
        self.rotate()

    def rotate(self):
        self.key_id = str(uuid.uuid4())
        self.keys = {self.key_id: ec.generate_private_key(ec.SECP256R1())}

    def app(self, url):
        self.url = url
        about = JSONResponse({"issuer": f"{url}/", "jwks_uri": f"{url}/keys"})
        routes = [Route("/.well-known/openid-configuration", about), Route("/keys", self._keys)]
        return Starlette(routes=routes)

    @property
    def options(self):
        return {"oidc_issuer": self.url, "oidc_audience": AUDIENCE}

    def bearer(self, sub="ann", *, lasts=300, key=None, algorithm="ES256", **claims):
        """A claim that is None is left out."""
        usual = {"iss": f"{self.url}/", "aud": AUDIENCE, "sub": sub, "jti": str(uuid.uuid4())}
        claims = {**usual, "exp": time.time() + lasts, **claims}
        claims = {name: value for name, value in claims.items() if value is not None}
        key = None if algorithm == "none" else key or self.keys[self.key_id]
        return "Bearer " + jwt.encode(claims, key, algorithm, {"kid": self.key_id})

    async def _keys(self, request):
        self.fetches += 1
        to_jwk = jwt.get_algorithm_by_name("ES256").to_jwk
        keys = [to_jwk(key.public_key(), True) | {"kid": name} for name, key in self.keys.items()]
        return JSONResponse({"keys": keys})
