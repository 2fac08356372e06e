"""What FastAPI cannot know of the OpenAPI document: tokens and errors."""

from typing import Any

from fastapi import FastAPI

from .problems import MEDIA_TYPE, Problem


def complete(app: FastAPI) -> None:
    generate = app.openapi

    def document() -> dict[str, Any]:
        found = generate()
        components = found["components"]
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        components["schemas"]["Problem"] = Problem.model_json_schema()
        for name in ("HTTPValidationError", "ValidationError"):
            components["schemas"].pop(name, None)
        problem = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for path in found["paths"].values():
            for operation in path.values():
                responses = operation["responses"]
                responses.pop("422", None)
                responses["4XX"] = {"description": "Refused", "content": problem}
                responses["503"] = {"description": "Not available now", "content": problem}
        return found

    app.openapi = document  # type: ignore[method-assign]
