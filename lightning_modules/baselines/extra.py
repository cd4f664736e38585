"""The packages of the `baselines` extra, imported when an SVM first needs them."""

from importlib import import_module
from types import ModuleType

from datamodules.errors import InputError


def require(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"the SVM baselines need {module.partition('.')[0]}, which is not installed.\n"
            "Install the extra, in argweave's checkout: pip install '.[baselines]'"
        ) from error
