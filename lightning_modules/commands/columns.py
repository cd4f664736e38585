"""Plain-text tables for the terminal."""

from collections.abc import Callable, Sequence


def columns(rows: Sequence[Sequence[str]], pad: Callable[[str, int], str] = str.ljust) -> str:
    """The first column is flush left, and `pad` aligns the others."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(pad, cells, widths)]).rstrip() for name, *cells in rows
    )
