"""Writes the reference pages that the code already knows: `python -m docs.generate`."""

import pkgutil
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import typer
from fastapi.openapi.utils import get_openapi

from fliplog.cli.main import build_app
from fliplog.gateway import api
from fliplog.gateway.web.guide.text import PublicQueue, guide_markdown
from fliplog.runtime.settings import VARIABLES, Settings

REFERENCE = Path(__file__).parent / "reference"
BANNER = "<!-- Written by `python -m docs.generate`. Edit the code, not this page. -->"

COMMANDS_INTRODUCTION = """# Commands

To read more about any command, add `--help`, as in `fliplog match create --help`. Results go to
standard output, and progress and errors to standard error. The exit code is 0 for success, 1 for a
failure and 2 for wrong usage. Any unique prefix will do for a match's or a tournament's id. The
options that several commands take are explained once, [at the end](#shared-options)."""

ROUTES_INTRODUCTION = """# Routes

To try these routes and see their bodies and answers, run `fliplog serve` and open `/docs`. A route
that is marked *token* needs the header `Authorization: Bearer TOKEN`, and one marked *operator*
needs an operator's token there. [HTTP](http.md) has the errors, the limits and the WebSocket at
`/v1/socket`."""

SETTINGS_INTRODUCTION = """# Settings

To change a setting, export it, as in `export FLIPLOG_LOG_LEVEL=debug`, or put it in `.env` in the
current folder. Settings are read at start, and an unknown `FLIPLOG_` variable is refused."""


def first_sentence(text: str | None) -> str:
    return re.split(r"(?<=\.) (?=[A-Z`\d])", " ".join((text or "").split()))[0]


def leaf_commands(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each command that can be run, with its full name."""
    if hasattr(command, "commands"):
        for word, inner in command.commands.items():
            yield from leaf_commands(inner, f"{name} {word}".strip())
    else:
        yield name, command


def synopsis(parameter: Any, command: Any) -> str:
    """An option or argument as `--help` spells it, with its choices but without its type."""
    spelled, _ = parameter.get_help_record(typer.Context(command))
    return re.sub(r" <[^|>]*>", "", spelled)


def usage(name: str, command: Any) -> str:
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    return " ".join([name, *(synopsis(each, command) for each in arguments)])


def option_lines(command: Any) -> dict[str, str]:
    """The line that explains each option, by the option's name."""
    lines = {}
    for option in command.params:
        if option.param_type_name == "option" and not option.hidden:
            has_default = type(option.default) in (int, float, str) and option.default != ""
            default = f" Default: {option.default}." if has_default else ""
            lines[option.opts[0]] = f"`{synopsis(option, command)}`: {option.help or ''}{default}"
    return lines


def commands_page() -> Iterator[str]:
    commands = dict(leaf_commands(typer.main.get_command(build_app()), ""))
    options = {name: option_lines(command) for name, command in commands.items()}
    uses = Counter(item for lines in options.values() for item in lines.items())
    # Where commands give one name several meanings, only the commonest is shared.
    shared = {option: line for (option, line), count in uses.most_common()[::-1] if count > 1}

    yield COMMANDS_INTRODUCTION + "\n"
    for name, command in sorted(commands.items()):
        own = [line for option, line in options[name].items() if shared.get(option) != line]
        common = [f"`{option}`" for option, line in options[name].items() if line not in own]
        summary = first_sentence(command.short_help or command.help)
        takes = f" Takes {', '.join(common)}." if common else ""
        yield f"- **`{usage(name, command)}`**: {summary}{takes}"
        yield from (f"  - {line}" for line in own)
    yield "\n## Shared options\n"
    yield from (f"- {line}" for line in sorted(shared.values()))


def route_line(method: str, path: str, route: dict[str, Any]) -> str:
    """One route of the OpenAPI description, with its query parameters and who may call it."""
    query = [each["name"] for each in route.get("parameters", ()) if each["in"] == "query"]
    address = f"{path}?{'&'.join(query)}" if query else path
    description = route.get("description", "")
    if "For operators" in description:
        caller = " (*operator*)"
    elif route.get("security") and {} not in route["security"]:
        caller = " (*token*)"
    else:
        caller = ""
    summary = first_sentence(description).removeprefix("For operators: ")
    return f"- `{method.upper()} {address}`{caller}: {summary[:1].upper()}{summary[1:]}"


def routes_page() -> Iterator[str]:
    names = (module.name for module in pkgutil.walk_packages(api.__path__, f"{api.__name__}."))
    modules = [module for module in map(import_module, names) if hasattr(module, "router")]
    routes = [route for module in modules for route in module.router.routes]
    sections = defaultdict(list)
    description = get_openapi(title="Fliplog", version="1", routes=routes)
    for path, methods in sorted(description["paths"].items()):
        for method, route in methods.items():
            sections[route["tags"][0]].append(route_line(method, path, route))

    yield ROUTES_INTRODUCTION
    for title, lines in sorted(sections.items()):
        yield f"\n## {title}\n"
        yield from lines


def settings_page() -> Iterator[str]:
    yield SETTINGS_INTRODUCTION + "\n"
    for name, field in VARIABLES.items():
        default = f" Default: `{field.default}`." if isinstance(field.default, int | str) else ""
        yield f"- `FLIPLOG_{name.upper()}`: {field.metadata['description']}{default}".strip()


def guide_page() -> Iterator[str]:
    """The site's `/guide`, as a local arena with Kafka has it."""
    url, prefix = Settings.url, Settings.topic_prefix
    yield guide_markdown(url, PublicQueue(prefix, None)).strip()


PAGES = {
    "commands.md": commands_page,
    "guide.md": guide_page,
    "routes.md": routes_page,
    "settings.md": settings_page,
}


def render(name: str) -> str:
    return "\n".join([BANNER, *PAGES[name]()]) + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (REFERENCE / page).write_text(render(page), encoding="utf-8")
