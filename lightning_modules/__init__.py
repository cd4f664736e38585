"""The model and what drives it."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lightning_modules.parser import Parser

__all__ = ["Parser"]


def __getattr__(name: str) -> Any:
    # On demand, so that commands without a model start without torch.
    if name == "Parser":
        from lightning_modules.parser import Parser

        return Parser
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
