"""Sparing Typer the conversion of values that need none.

Typer converts every parameter with pydantic, even one that was left out, and has no option against
that. Loading pydantic takes a sixth of a short command's time.
"""

from dataclasses import dataclass
from typing import Any

import typer.core
from typer._click import Context
from typer._coercion import RuntimeParam, TypeDescriptor, build_runtime_param


@dataclass(frozen=True)
class _Coercion(RuntimeParam):
    """Passes on free text and defaults. Whatever can be wrong is still left to Typer."""

    declared: TypeDescriptor

    def _coerce_value(self, value: Any, param: Any, ctx: Context) -> Any:
        # What the user typed is a string, so a value of another type is a default of ours.
        if type(value) is self.declared.validation_annotation and not self.parameter_info.parser:
            return value
        return build_runtime_param(self.declared).coerce(value, param, ctx)


def _build_coercion(descriptor: TypeDescriptor) -> RuntimeParam:
    return _Coercion(descriptor.parameter_info, descriptor.annotation, descriptor)


def coerce_only_if_needed() -> None:
    """Make Typer, in this process, load pydantic only for a value that has to be checked."""
    typer.core.build_runtime_param = _build_coercion  # type: ignore[attr-defined]
