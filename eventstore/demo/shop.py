"""The demo's payment server, and its agent's calls to it. It would gladly charge an order twice."""

import httpx
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

_PATH = "/shop/charges"


class Receipt(BaseModel):
    number: int
    cents: int


def shop_route() -> Route:
    charges: list[str] = []

    async def answer(request: Request) -> Response:
        order = request.query_params.get("order", "")
        if request.method == "GET":
            return JSONResponse(charges.count(order))
        charges.append(order)
        return JSONResponse(1000 + len(charges))

    return Route(_PATH, answer, methods=["GET", "POST"])


def reserve(order: str) -> str:
    return f"The {order} is held for an hour."


async def charge(shop_url: str, order: str, cents: int) -> Receipt:
    return Receipt(number=await _call("POST", shop_url, order), cents=cents)


async def charges_of(shop_url: str, order: str) -> int:
    return await _call("GET", shop_url, order)


async def _call(method: str, shop_url: str, order: str) -> int:
    async with httpx.AsyncClient(trust_env=False) as http:
        response = await http.request(method, shop_url + _PATH, params={"order": order})
    return int(response.raise_for_status().json())
