"""The task heads, and which of them a run switches on."""

from datamodules.errors import InputError, unknown_name
from datamodules.scheme import Scheme
from lightning_modules.heads.base import TaskHead
from lightning_modules.heads.direction import DirectionHead
from lightning_modules.heads.main_unit import MainUnitHead
from lightning_modules.heads.relation import RelationHead
from lightning_modules.heads.relation_type import RelationTypeHead
from lightning_modules.heads.unit_type import UnitTypeHead
from lightning_modules.settings import ModelSettings

# In the order in which they annotate: unit types constrain links, and links are typed once they stand.
HEADS: dict[str, type[TaskHead]] = {
    "unit_type": UnitTypeHead,
    "direction": DirectionHead,
    "relation": RelationHead,
    "relation_type": RelationTypeHead,
    "main_unit": MainUnitHead,
}


def head_weights(settings: ModelSettings, scheme: Scheme) -> dict[str, float]:
    """The loss weight of each head that is on, in the order of HEADS."""
    asked = settings.heads or {}
    if not any(asked.values()):
        # Only switching heads off: that starts from all that the labels allow.
        asked = {name: head.default_weight for name, head in HEADS.items() if head.suits(scheme)} | asked
    for name in (*asked, *settings.auxiliary_heads):
        if name not in HEADS:
            raise unknown_name("head", name, HEADS)
    weights = {name: asked[name] for name in HEADS if asked.get(name)}
    for name in weights:
        if lacking := HEADS[name].lacks(scheme, settings):
            raise InputError(
                f"the {name} head needs {lacking}, which this run on {scheme.name} lacks.\n"
                f"Switch it off with --model.heads.{name} 0."
            )
    if not weights:
        raise InputError(f"no head is on.\nGive one a weight in model.heads: {', '.join(HEADS)}.")
    return weights
