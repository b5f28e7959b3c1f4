"""The FLIPLOG_* variables: declaring one, reading them from the environment or `.env`, checking.

pydantic checks every value that can be wrong. It takes a fifth of a short command's time to load,
so it is left alone while only free text and paths are set.
"""

import io
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import Field, field
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from fliplog.errors import UsageError

ENV_FILE = ".env"
_FREE_TYPES: dict[object, Callable[[str], object]] = {
    str: str,
    str | None: str,
    Path: Path,
    Path | None: Path,
}
_LIMITS = ("ge", "le", "pattern")


def variable(description: str, check: Callable[[Any], Any] | None = None, **options: Any) -> Any:
    """A dataclass's field that a variable sets. `options` are `field`'s, or pydantic's limits."""
    limits = {name: options.pop(name) for name in _LIMITS if name in options}
    return field(metadata={"description": description, "limits": limits, "check": check}, **options)


def secret_variable(description: str) -> Any:
    """An optional variable that no `repr` shows."""
    return variable(description, default=None, repr=False)


def read_variables(settings: Collection[str]) -> dict[str, str]:
    """The text of each setting that is set and not empty. The environment wins over `.env`."""
    _refuse_unknown_variables(os.environ, settings, "the environment")
    in_file = _read_env_file()
    _refuse_unknown_variables(in_file, settings, ENV_FILE)
    found = {
        name.lower(): text for each in (in_file, os.environ) for name, text in each.items() if text
    }
    return {name: text for name in settings if (text := found.get(f"fliplog_{name}"))}


def checked(variables: Mapping[str, Field[Any]], given: Mapping[str, object]) -> dict[str, Any]:
    """The given values in their variables' types. Raises UsageError, naming each wrong one."""
    values, faults = {}, []
    for name, declared in variables.items():
        if name in given:
            try:
                values[name] = _value(declared, given[name])
            except UsageError as fault:
                faults.append(f"FLIPLOG_{name.upper()}: {fault}")
    if faults:
        raise UsageError("; ".join(faults))
    return values


def _value(declared: Field[Any], given: object) -> object:
    limits, check = declared.metadata["limits"], declared.metadata["check"]
    if isinstance(given, str) and declared.type in _FREE_TYPES and not (limits or check):
        return _FREE_TYPES[declared.type](given)
    import pydantic

    rules = [pydantic.Field(**limits), *([pydantic.AfterValidator(check)] if check else [])]
    kind: Any = Annotated[declared.type, *rules]
    try:
        return pydantic.TypeAdapter(kind).validate_python(given)
    except pydantic.ValidationError as invalid:
        raise UsageError(invalid.errors()[0]["msg"]) from None


def _read_env_file() -> dict[str, str | None]:
    """The variables that `.env` sets. Other programs' lines need not be readable."""
    try:
        if not (os.path.isfile(ENV_FILE) or Path(ENV_FILE).is_fifo()):
            return {}
        content = Path(ENV_FILE).read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise UsageError("The file .env is not UTF-8; save it as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {ENV_FILE}: {error.strerror}.") from None
    from dotenv import dotenv_values
    from dotenv.parser import parse_stream

    for each in parse_stream(io.StringIO(content)):
        text = each.original.string
        if each.error and "FLIPLOG" in text.upper():
            line = each.original.line + text.removesuffix(text.lstrip()).count("\n")
            raise UsageError(f"Line {line} of {ENV_FILE} cannot be read. Write it as NAME=VALUE.")
    return dotenv_values(stream=io.StringIO(content))


def _refuse_unknown_variables(names: Collection[str], settings: Iterable[str], place: str) -> None:
    """Refuse a variable that is meant for Fliplog and is no setting, and name the nearest one."""
    known = [setting.upper() for setting in settings]
    # For a Service named fliplog-gateway, Kubernetes sets FLIPLOG_GATEWAY_SERVICE_HOST and more.
    services = [name.removesuffix("SERVICE_HOST") for name in names if "_SERVICE_HOST" in name]
    links = tuple(service + kind for service in services for kind in ("SERVICE_", "PORT"))
    for name in names:
        prefix, _, rest = name.upper().partition("_")
        if prefix == "FLIPLOG":
            is_unknown = rest not in (*known, "TEST_DATA") and not name.startswith(links)
        else:
            is_unknown = rest in known and bool(get_close_matches(prefix, ["FLIPLOG"], cutoff=0.85))
        if is_unknown:
            [nearest] = get_close_matches(rest, known, n=1, cutoff=0)
            raise UsageError(
                f"{name}, in {place}, is not a setting. The nearest is FLIPLOG_{nearest}. "
                "Correct it or remove it."
            )
