"""The one error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad input. The message names the file, the place and the fix."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name outside a fixed set, with the nearest match."""
    choices = sorted(known)
    close = get_close_matches(name, choices, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"there is no {kind} named {name!r}.{hint}\nChoose from: {', '.join(choices)}.")
