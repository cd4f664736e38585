"""Systems that need no encoder, and no torch."""

from lightning_modules.baselines.base import Baseline
from lightning_modules.baselines.rules import Adjacent, NoLinks
from lightning_modules.baselines.svm import LinearSvm, RbfSvm

BASELINES: dict[str, type[Baseline]] = {
    "no_links": NoLinks,
    "adjacent": Adjacent,
    "svm_linear": LinearSvm,
    "svm_rbf": RbfSvm,
}

__all__ = ["BASELINES", "Baseline"]
