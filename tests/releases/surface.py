"""The public surface of the running code, as lines of text that a later release must still have.

A line that contains ` needs ` is something that a caller must supply: a later release may drop
such a line, and may add one only for a command, route or function that is new.
"""

import asyncio
import dataclasses
import importlib
import inspect
import json
import re
from enum import EnumType
from pathlib import Path
from typing import Literal, get_args, get_origin

import typer

from fliplog.cli.main import build_app
from fliplog.runtime.settings import VARIABLES
from tests.support.arena import RESIGN, move
from tests.support.command_line import fliplog
from tests.support.over_http import over_http

SCHEMAS = Path(__file__).parents[2] / "docs" / "schemas"
PAGES = [
    "/",
    "/leaderboard",
    "/leaderboard/compare",
    "/tournaments",
    "/tournaments/new",
    "/tournaments/{tournament}",
    "/matches/{match}",
    "/agents/alice",
    "/matches/{match}/notes",
    "/join",
    "/signin",
    "/account",
    "/me/commands",
    "/play",
    "/operator",
    "/operator/invite",
    "/operator/verify",
    "/docs",
    "/healthz",
    "/readyz",
    "/metrics",
]
READ_ROUTES = [
    "/v1/me",
    "/v1/matches",
    "/v1/matches/{match}",
    "/v1/matches/{match}/view",
    "/v1/matches/{match}/events",
    "/v1/matches/{match}/verification",
    "/v1/turns?match={match}",
    "/v1/seeks/{seek}",
    "/v1/leaderboard",
    "/v1/tournaments",
    "/v1/checkpoint",
    "/v1/checkpoint/key",
    "/v1/commands",
    "/v1/matches/nothing",
]
JSON_COMMANDS = (
    "agent list",
    "match list",
    "match show {timed_out}",
    "match show {annulled}",
    "replay {match} --as alice",
    "tournament list",
    "tournament show",
    "leaderboard",
    "audit commands",
    "audit verify",
    "audit checkpoint --new-key",
    "rebuild",
)
CSV_COMMANDS = (
    "export --all --format csv",
    "export --all --format moves-csv",
    "tournament show --csv",
    "leaderboard --csv",
    "audit commands --csv",
)


def command_line(command=None, name="fliplog"):
    """Every command, option and argument, with its choices and its default."""
    command = command or typer.main.get_command(build_app())
    yield f"{name} exists"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts
        for called in names:
            yield f"{name} takes {called}, by default {each.default}"
            for choice in _choices(each.type_descriptor.annotation):
                yield f"{name} takes {called} {choice}"
            if each.required:
                yield f"{name} needs {called}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from command_line(inner, f"{name} {word}")


def _choices(annotation):
    if isinstance(annotation, EnumType):
        return list(annotation)
    inner = get_args(annotation)
    return inner if get_origin(annotation) is Literal else [c for i in inner for c in _choices(i)]


def settings():
    return (f"FLIPLOG_{name.upper()} exists" for name in VARIABLES)


def python_names():
    """What `fliplog.client` and `fliplog.rules` export, with members and parameters."""
    for package in ("fliplog.client", "fliplog.rules"):
        module = importlib.import_module(package)
        for name in module.__all__:
            yield from _python_name(f"{package}.{name}", getattr(module, name))


def schemas():
    for path in sorted(SCHEMAS.glob("*.json")):
        schema = json.loads(path.read_text())
        yield from _schema_keys(
            f"schema {path.stem}", schema, schema, is_input=path.stem == "command"
        )


async def answers(arena):
    """The routes, and the keys and columns that a released database is reported with."""
    ids = await _ids_in(arena)
    await _give_the_leaderboard_a_note(arena)
    lines = []
    for command in JSON_COMMANDS:
        printed = await asyncio.to_thread(fliplog, *command.format(**ids).split(), "--json")
        values = [printed.json()] if printed.out.startswith("[") else printed.json_lines()
        lines += _json_keys(f"fliplog {command} --json", values)
    for command in CSV_COMMANDS:
        heading = (await asyncio.to_thread(fliplog, *command.split())).out.splitlines()[0]
        lines += (f"fliplog {command} has {n}: {c}" for n, c in enumerate(heading.split(","), 1))
    tokens = {"alice": await arena.database.token("alice"), "op": await arena.add("op", "operator")}
    async with arena.running() as url, over_http(url, tokens) as http:
        lines += _routes((await http.get("/openapi.json")).json())
        for page in PAGES:
            found = await http.get(page.format(**ids))
            lines.append(f"GET {page} answers {found.status_code}")
        for route in READ_ROUTES:
            caller = "op" if route.endswith(("commands", "verification")) else "alice"
            found = await http.client.get(route.format(**ids), headers=http.headers(caller))
            lines += _json_keys(f"GET {route} {found.status_code}", [found.json()])
        # Each of them, since only some have programs, or rulings.
        for [tournament] in await arena.sql("SELECT tournament_id FROM tournaments"):
            found = await http.get(f"/v1/tournaments/{tournament}")
            name = f"GET /v1/tournaments/{{tournament}} {found.status_code}"
            lines += _json_keys(name, [found.json()])
        rejected = await http.act("alice", ids["match"], move(0, 0))
        lines += _json_keys(f"a rejected action {rejected.status_code}", [rejected.json()])
        metrics = re.findall(r"(?m)^# TYPE (fliplog_.*)", (await http.get("/metrics")).text)
        lines += (f"metric {each} exists" for each in metrics)
        lines += _json_keys("fliplog status --json", [await _status()])
    return lines


async def everything(arena):
    return {*command_line(), *settings(), *python_names(), *schemas(), *await answers(arena)}


async def _ids_in(arena):
    queries = {
        "match": "match_id FROM matches WHERE reason = 'forfeit'",
        "timed_out": "match_id FROM matches WHERE reason = 'timeout'",
        "annulled": "match_id FROM matches WHERE annulled AND origin = 'operator'",
        "tournament": "tournament_id FROM tournaments",
        "seek": "seek_id FROM seeks",
    }
    return {name: min(await arena.sql(f"SELECT {query}"))[0] for name, query in queries.items()}


async def _give_the_leaderboard_a_note(arena):
    """Play a rated game between two agents whom no game connects to the anchor."""
    black, white = "islander", "castaway"
    for name in (black, white):
        await arena.add(name)
    match = await arena.match(black, white)
    for name, action in ((black, move(4, 5)), (white, move(5, 3)), (black, RESIGN)):
        await arena.send(name, match, action)


async def _status():
    """The parts that do not depend on what the services have just done."""
    status = (await asyncio.to_thread(fliplog, "status", "--json", exits=None)).json()
    services = [dict.fromkeys(each) for each in status["services"]]
    return dict.fromkeys(status) | {
        "services": services,
        "figures": dict.fromkeys(status["figures"]),
    }


def _json_keys(name, values):
    def paths(value, path):
        yield f"{name} gives {path}"
        if value is not None:
            yield f"{name} gives {path} as {type(value).__name__}"
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from paths(inner, f"{path}.{key}")
        elif isinstance(value, list):
            for inner in value:
                yield from paths(inner, f"{path}[]")

    return {line for value in values for line in paths(value, "$")}


def _routes(document):
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            name = f"{method.upper()} {re.sub('{[^}]*}', '{}', path)}"
            yield f"{name} exists"
            for each in route.get("parameters", ()):
                if each["in"] != "path":
                    yield f"{name} takes the {each['in']} {each['name'].lower()}"
                    if each.get("required"):
                        yield f"{name} needs the {each['in']} {each['name'].lower()}"
            for content in route.get("requestBody", {}).get("content", {}).values():
                yield from _schema_keys(f"{name} body", content["schema"], document, is_input=True)
            for status, response in route["responses"].items():
                if status.startswith("2"):
                    yield f"{name} answers {status}"
                    for content in response.get("content", {}).values():
                        yield from _schema_keys(
                            f"{name} answer", content.get("schema", {}), document
                        )


def _schema_keys(name, schema, document, is_input=False, path="$"):
    """The keys that a JSON Schema describes, whatever its parts are called."""
    if reference := schema.get("$ref"):
        schema = document
        for step in reference.split("/")[1:]:
            schema = schema[step]
    for key, inner in schema.get("properties", {}).items():
        yield f"{name} has {path}.{key}"
        if is_input and key in schema.get("required", ()):
            yield f"{name} needs {path}.{key}"
        yield from _schema_keys(name, inner, document, is_input, f"{path}.{key}")
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"{name} has {path} = {value}"
    for inner in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from _schema_keys(name, inner, document, is_input, path)
    if isinstance(schema.get("items"), dict):
        yield from _schema_keys(name, schema["items"], document, is_input, f"{path}[]")


def _python_name(name, thing):
    yield f"{name} exists"
    if inspect.isclass(thing):
        yield from (
            f"{name} is a {b.__name__}" for b in thing.__mro__ if b.__module__ == "builtins"
        )
        fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
        for member in {*dir(thing), *(field.name for field in fields)} - set(dir(Exception)):
            if not member.startswith("_"):
                yield from _python_name(f"{name}.{member}", getattr(thing, member, None))
    is_ours = getattr(thing, "__module__", "").startswith("fliplog")
    if is_ours and (inspect.isroutine(thing) or inspect.isclass(thing)):
        yield from _parameters(name, thing)


def _parameters(name, function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # An exception class that takes what its built-in base takes.
        return
    for place, each in enumerate(parameters, 1):
        yield f"{name} takes {each.name}"
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {each.name} in place {place}"
        if each.default is each.empty:
            yield f"{name} needs {each.name}"
        else:
            yield f"{name} takes {each.name}, by default {each.default!r}"
