"""Lists all that programs can rely on, a fact to a line: names, arguments, flags and routes.

After adding to the API:

    python -m tests.compatibility.public_api > tests/compatibility/public_api.txt
"""

import dataclasses
import enum
import importlib
import inspect
from importlib.resources import files

import pydantic
import typer

from eventstore.cli.main import app
from eventstore.projections.filters import Filters
from eventstore.settings import Settings
from eventstore_api.app import create_app

MODULES = [
    "eventstore",
    "eventstore.a2a",
    "eventstore.errors",
    "eventstore.replay",
    "eventstore.types",
]


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("eventstore")


def arguments(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    kinds = {"async": inspect.iscoroutinefunction, "async for": inspect.isasyncgenfunction}
    yield f"{name}() {next((kind for kind, fits in kinds.items() if fits(function)), 'plain')}"
    # One line for all of them, so that a new required argument shows as a change.
    required = [p.name for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    yield f"{name}() requires [{', '.join(sorted(required))}]"
    for position, parameter in enumerate(parameters):
        where = "keyword" if parameter.kind >= parameter.KEYWORD_ONLY else f"position {position}"
        yield f"{name}({parameter.name}) {where}"
        if parameter.default is not parameter.empty:
            default = getattr(parameter.default, "__name__", parameter.default)
            yield f"{name}({parameter.name}) default {default!r}"


def members(name, kind):
    for base in kind.__mro__[1:]:
        if issubclass(base, Exception):
            yield f"{name} is a {base.__name__}"
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value}" for member in kind)
        return
    if issubclass(kind, pydantic.BaseModel):
        yield from (f"{name}.{key} as {field.alias}" for key, field in kind.model_fields.items())
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{f.name}" for f in dataclasses.fields(kind) if f.name[0] != "_")
    for owner in filter(is_ours, kind.__mro__):
        for key in vars(owner):
            if key == "__init__" or not key.startswith(("_", "model_")):
                member = getattr(kind, key)
                if inspect.isroutine(member):
                    yield from arguments(f"{name}.{key}", member)
                else:
                    yield f"{name}.{key}" + (f" = {member}" if isinstance(member, str) else "")


def library():
    for module in map(importlib.import_module, MODULES):
        defined = [key for key, value in vars(module).items() if is_ours(value) and key[0] != "_"]
        for key in getattr(module, "__all__", defined):
            name, thing = f"{module.__name__}.{key}", getattr(module, key)
            yield name
            yield from (members if inspect.isclass(thing) else arguments)(name, thing)
    # This also runs on the first release, which has no fixtures.
    if files("eventstore").joinpath("testing").is_dir():
        fixtures = importlib.import_module("eventstore.testing").__all__
        yield from (f"eventstore.testing fixture {name}" for name in fixtures)
    yield from (f"filter {name}" for name in Filters.__annotations__)
    for name, field in Settings.model_fields.items():
        yield f"setting EVENTSTORE_{name.upper()} default {field.default}"


def commands(name, command):
    required = [p.opts[0] for p in command.params if p.required and p.param_type_name == "option"]
    positional = [p for p in command.params if p.param_type_name == "argument"]
    needed = sum(p.required for p in positional)
    yield f"$ {name} requires {needed} arguments and {sorted(required)}"
    yield from (f"$ {name} argument {position}" for position in range(len(positional)))
    for option in command.params:
        for flag in () if option in positional else (*option.opts, *option.secondary_opts):
            kind = "flag" if option.is_flag else "value"
            yield f"$ {name} {flag} {kind}, default {option.default!r}"
            if option.multiple:
                yield f"$ {name} {flag} can be repeated"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", subcommand)


def routes():
    document = create_app(Settings(database_url="postgresql:///unused")).openapi()
    schemas = document["components"]["schemas"]

    def fields(schema, seen=()):
        """The paths of all its fields, since the names of schemas are not public."""
        if "$ref" in schema and schema["$ref"] not in seen:
            yield from fields(schemas[schema["$ref"].split("/")[-1]], (*seen, schema["$ref"]))
        for inner in filter(None, (*schema.get("anyOf", ()), schema.get("items"))):
            yield from fields(inner, seen)
        for key, inner in schema.get("properties", {}).items():
            yield key
            # The protocol's own types are listed with the library.
            if not inner.get("$ref", "").endswith(("/Task", "/Message")) and len(seen) < 3:
                yield from (f"{key}.{path}" for path in fields(inner, seen))

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            name, parameters = f"{method.upper()} {path}", operation.get("parameters", ())
            yield f"{name} requires {sorted(p['name'] for p in parameters if p['required'])}"
            yield from (f"{name} role {role}" for role in operation.get("x-roles", ()))
            for p in parameters:
                yield f"{name} {p['in']} {p['name']} default {p['schema'].get('default')!r}"
            bodies = {"body": operation.get("requestBody", {}), **operation["responses"]}
            for which, body in bodies.items():
                for media_type, content in (
                    body.get("content", {}).items() if which < "3" or which == "body" else ()
                ):
                    yield f"{name} {which} {media_type}"
                    yield from (f"{name} {which} .{f}" for f in fields(content.get("schema", {})))


def public_api():
    return sorted({*library(), *commands("eventstore", typer.main.get_command(app)), *routes()})


if __name__ == "__main__":
    print("\n".join(public_api()))
