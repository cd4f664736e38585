"""The `transfer` section of a config, and the runs that it stands for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from configs import bundled
from datamodules.errors import InputError, unknown_name
from lightning_modules.run_identity import SEEDS

Chain = tuple[str, ...]


@dataclass
class TransferPlan:
    """Chains of stages. Each stage starts from the model of the one before it.

    Args:
        stages: By name. A stage is a mapping of `config` (one or a list) and any keys of `fit`; with
            `model_dir` alone, it is a saved model. A bundled config's name needs no entry here.
        chains: Each lists its stages in order. A list in a stage's place stands for each of its names in
            turn, and null in such a list for no stage.
        sizes: The amounts of training data for each chain's last stage, in data.size_unit; null is all.
        seeds: By default, seed_everything.
        share_sources: Train all but the last stage with the first seed only.
    """

    stages: dict[str, dict[str, Any]] = field(default_factory=dict)
    chains: list[list[str | list[str | None]]] = field(default_factory=list)
    sizes: list[int | None] = field(default_factory=lambda: [None])
    seeds: list[int] | None = None
    share_sources: bool = False

    def stage(self, name: str) -> dict[str, Any]:
        known = {name: {"config": name} for name in bundled()} | self.stages
        if name not in known:
            raise unknown_name("stage", name, known)
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise InputError(
                f"the stage name {name!r} cannot name a folder.\nUse letters, digits, _ . and -."
            )
        return known[name]

    def is_saved_model(self, name: str) -> bool:
        return self.stage(name).keys() == {"model_dir"}

    def expanded(self) -> list[Chain]:
        """Where alternatives would put a stage into a chain twice, that chain is left out."""
        chains = dict.fromkeys(chain for pattern in self.chains for chain in _alternatives(pattern))
        if not (chains and self.sizes) or self.seeds == []:
            raise InputError(
                "there is nothing to train.\nList transfer.chains, as in [[cdcp], [abstrct, cdcp]], "
                "and leave neither transfer.sizes nor transfer.seeds empty."
            )
        if any(seed not in SEEDS for seed in self.seeds or ()):
            raise InputError(f"transfer.seeds is {self.seeds}.\nGive numbers from 0 to {SEEDS[-1]}.")
        for chain in chains:
            if self.is_saved_model(chain[-1]) or any("model_dir" in self.stage(name) for name in chain[1:]):
                raise InputError(
                    f"in the chain {' → '.join(chain)}, a saved model is last, or not first.\n"
                    "Only a chain's first stage may have a model_dir."
                )
        return list(chains)


def _alternatives(pattern: list[str | list[str | None]]) -> Iterator[Chain]:
    fixed = [place for place in pattern if isinstance(place, str)]
    for choice in product(*([place] if isinstance(place, str) else place for place in pattern)):
        chain = tuple(name for name in choice if name)
        if chain and len(chain) - len(set(chain)) == len(fixed) - len(set(fixed)):
            yield chain
