"""Typed look-ups in JSON that someone else wrote."""

import math
import re
from collections.abc import Mapping
from typing import Any

from datamodules.errors import InputError
from datamodules.formats import limits
from datamodules.formats.records import excerpt, fold

_NAMES = {str: "a string", list: "a list", dict: "an object", int: "a whole number", bool: "true or false"}
TOO_DEEP = f"the JSON nests deeper than the limit of {limits.JSON_DEPTH} levels.\nFlatten it."


def optional(values: Mapping[str, Any], key: str, kind: type) -> Any:
    value = _unquoted(values.get(key)) if kind is int else values.get(key)
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if kind is bool and value in (0, 1):
        return bool(value)
    if value is not None and (not isinstance(value, kind) or isinstance(value, bool)):
        raise InputError(f'"{key}" is {excerpt(value)}.\nMake it {_NAMES[kind]}.')
    return value


def required(values: Mapping[str, Any], key: str, kind: type) -> Any:
    value = optional(values, key, kind)
    if value is None:
        raise InputError(f'"{key}" is missing from {excerpt(values)}.\nAdd it, as {_NAMES[kind]}.')
    return value


def objects(values: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    items = optional(values, key, list) or []
    for item in items:
        if not isinstance(item, dict):
            raise InputError(f'"{key}" holds {excerpt(item)}.\nMake each of its items an object.')
    return items


def label(values: Mapping[str, Any], key: str) -> str | None:
    return fold(optional(values, key, str))


def name(values: Mapping[str, Any], *keys: str) -> str | None:
    """The first of `keys` that holds an id: a string, a number, or a list of those."""
    for key in keys:
        value = values.get(key)
        if value is not None:
            parts = value if isinstance(value, list) else [value]
            if not all(isinstance(part, str | int | float) for part in parts):
                raise InputError(f'"{key}" is {excerpt(value)}.\nMake it a string.')
            return "_".join(map(str, parts))
    return None


def probability(values: Mapping[str, Any], key: str) -> float | None:
    value = _unquoted(values.get(key))
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError(f'"{key}" is {excerpt(value)}.\nMake it a number from 0 to 1.')
    return float(value)


def checked(value: Any, depth: int = 1) -> Any:
    """`value` as it can be written back. NaN, which pandas writes for a missing value, becomes None."""
    if isinstance(value, str):
        if not value.isascii():
            try:
                value.encode()
            except UnicodeEncodeError as error:
                half = excerpt(value[error.start])
                raise InputError(f"{half} is half of a character.\nRestore it or remove it.") from None
    elif isinstance(value, float) and not math.isfinite(value):
        return None
    elif isinstance(value, dict | list):
        if depth > limits.JSON_DEPTH:
            raise InputError(TOO_DEEP)
        if isinstance(value, list):
            return [checked(item, depth + 1) for item in value]
        return {checked(key): checked(item, depth + 1) for key, item in value.items()}
    return value


def _unquoted(value: Any) -> Any:
    """A number, if a script that began from a table left it as a string."""
    return float(value) if isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?", value) else value
