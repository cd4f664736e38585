"""From saved models to the one system that is to predict."""

from collections.abc import Sequence

from datamodules.errors import InputError, unknown_name
from lightning_modules.baselines import Baseline
from lightning_modules.ensemble import Ensemble
from lightning_modules.joint import JointModel, RolesAndLinks
from lightning_modules.model import ArgumentModel
from lightning_modules.saved_model import System

Predictor = ArgumentModel | Ensemble | RolesAndLinks | Baseline


def predictor(
    systems: Sequence[System], names: Sequence[str], scheme: str | None
) -> ArgumentModel | Ensemble | Baseline:
    """`scheme` chooses among a joint model's. Several systems make an ensemble."""
    members = [_member(system, name, scheme) for system, name in zip(systems, names, strict=True)]
    if len(members) == 1:
        return members[0]
    models = [member for member in members if isinstance(member, ArgumentModel)]
    if len(models) < len(members):
        raise InputError("a baseline cannot be part of an ensemble.\nGive only trained models.")
    return Ensemble(models, names)


def roles_and_links(systems: Sequence[System], scheme: str | None, links: str) -> RolesAndLinks:
    if len(systems) > 1 or not isinstance(systems[0], JointModel):
        raise InputError(
            "links from a second scheme need one joint model.\nDrop --links, or train with joint.corpora."
        )
    return RolesAndLinks(systems[0].member(scheme), systems[0].member(links))


def _member(system: System, name: str, scheme: str | None) -> ArgumentModel | Baseline:
    if isinstance(system, JointModel):
        return system.member(scheme)
    if not isinstance(system, ArgumentModel | Baseline):
        raise InputError(
            f"{name} has only been pre-trained, and predicts nothing.\n"
            f"Train it on labels: fit --model_dir {name}"
        )
    if scheme not in (None, system.scheme.name):
        raise unknown_name("scheme in this model", scheme or "", [system.scheme.name])
    return system
