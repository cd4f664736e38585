"""One encoder for several corpora, with heads for each scheme."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import numpy as np
import torch
from torch import nn

from datamodules.batching.batch import Batch
from datamodules.document import Document
from datamodules.errors import InputError, unknown_name
from datamodules.scheme import Scheme
from lightning_modules.encoder import Encoder
from lightning_modules.heads.base import Loss
from lightning_modules.heads.outputs import Output, per_document
from lightning_modules.model import ArgumentModel, Scored, layout_of
from lightning_modules.module import EncoderModule
from lightning_modules.settings import ModelSettings


class JointModel(EncoderModule):
    """`corpora` gives each corpus's name the settings and the scheme that it would be trained with alone.

    Corpora of one scheme share a member. A member is a whole model, and is used as one outside training.
    """

    kind = "joint"

    def __init__(
        self, corpora: Mapping[str, tuple[ModelSettings, Scheme]], saved: Path | None = None
    ) -> None:
        settings = next(iter(corpora.values()))[0]
        super().__init__(settings, Encoder(settings, layout_of(settings).markers, saved))
        self.corpora = dict(corpora)
        by_scheme: dict[str, ArgumentModel] = {}
        for own, scheme in corpora.values():
            if scheme.name not in by_scheme:
                by_scheme[scheme.name] = ArgumentModel(own, scheme, self.encoder)
        self.members = nn.ModuleList(by_scheme.values())
        self.member_of = {name: by_scheme[scheme.name] for name, (_, scheme) in corpora.items()}
        # One layout serves them all, so that one pass of the encoder can.
        layouts = [member.layout for member in by_scheme.values()]
        self.layout = replace(
            layouts[0],
            with_units=any(layout.with_units for layout in layouts),
            with_pairs=any(layout.with_pairs for layout in layouts),
        )
        for member in by_scheme.values():
            member.layout = self.layout
        self.weights = {
            f"{name}/{head}": weight
            for name, member in self.member_of.items()
            for head, weight in member.weights.items()
        }
        self.by_corpus: dict[str, list[tuple[Document, Document]]] = {}  # like `evaluated`
        self._confusions: dict[str, tuple[tuple[str, ...], np.ndarray]] = {}

    def member(self, name: str | None) -> ArgumentModel:
        """By the name of a scheme or a corpus; by default, the first."""
        known = {member.scheme.name: member for member in self.member_of.values()} | self.member_of
        if name is not None and name not in known:
            raise unknown_name("scheme in this model", name, known)
        return cast(ArgumentModel, self.members[0]) if name is None else known[name]

    def forward(self, batch: Batch) -> dict[str, Output]:
        return self.member_of[self._name(batch)](batch)

    def losses(self, outputs: dict[str, Output], batch: Batch) -> dict[str, Loss]:
        name = self._name(batch)
        return {f"{name}/{head}": loss for head, loss in self.member_of[name].losses(outputs, batch).items()}

    def keep(self, outputs: dict[str, Output], batch: Batch) -> list[tuple[str, Scored]]:
        return [(self._name(batch), scored) for scored in per_document(outputs, batch)]

    def conclude(self, split: str, kept: list[tuple[str, Scored]], losses: Mapping[str, float]) -> None:
        if self.in_training_run and self.settings.tune_thresholds:
            for member in dict.fromkeys(self.member_of.values()):
                member.calibrate([row for name, row in kept if self.member_of[name] is member], "strict")
        self.results, self.by_corpus, self._confusions = {}, {}, {}
        for number, (name, member) in enumerate(self.member_of.items()):
            member.evaluate(split, [row for corpus, row in kept if corpus == name])
            self.by_corpus[name] = member.evaluated
            self._confusions |= {f"{name}/{task}": pair for task, pair in member.confusions().items()}
            if number == 0:
                self.evaluated, self.results = member.evaluated, dict(member.results)
            self.results |= {key.replace("/", f"/{name}/", 1): value for key, value in member.results.items()}
        if split == "val":
            self.results["val/score"] = fmean(self.results[f"val/{name}/score"] for name in self.corpora)

    def confusions(self) -> dict[str, tuple[tuple[str, ...], np.ndarray]]:
        return self._confusions

    def description(self) -> dict[str, Any]:
        corpora = {
            name: {"settings": asdict(member.settings), "scheme": member.scheme.to_dict()}
            for name, member in self.member_of.items()
        }
        return self.member(None).description() | {"corpora": corpora}

    @classmethod
    def from_description(cls, description: dict[str, Any], saved: Path | None = None) -> "JointModel":
        corpora = {
            name: (ModelSettings(**values["settings"]), Scheme.from_dict(values["scheme"]))
            for name, values in description["corpora"].items()
        }
        model = cls(corpora, saved)
        model.layout.fitted = description["layout"]
        return model

    def _name(self, batch: Batch) -> str:
        return list(self.corpora)[batch.corpus]


class RolesAndLinks(nn.Module):
    """Unit types and the main unit from one member and links from another, in one pass of their encoder."""

    def __init__(self, roles: ArgumentModel, links: ArgumentModel) -> None:
        super().__init__()
        if not any(head.reads_pairs for _, head in links.task_heads()):
            raise InputError(f"the model predicts no links for {links.scheme.name}.\nChoose other --links.")
        self.roles, self.links = roles, links
        self.scheme = replace(
            links.scheme,
            name=f"{roles.scheme.name}+{links.scheme.name}",
            unit_types=roles.scheme.unit_types,
            coarse_types=roles.scheme.coarse_types,
            main_unit=roles.scheme.main_unit,
            forbidden=(),  # they name the other scheme's types
        )

    @torch.inference_mode()
    def predict(self, documents: Sequence[Document]) -> list[Document]:
        predicted = {}
        for indices, batch in self.roles.batches(documents):
            slots = self.roles.encoder(batch)
            roles, links = (
                [member.decode(*scored) for scored in per_document(member.read(slots, batch)[1], batch)]
                for member in (self.roles, self.links)
            )
            for index, typed, linked in zip(indices, roles, links, strict=True):
                units = tuple(replace(unit, relation=None) for unit in typed.units)
                predicted[index] = replace(linked, units=units)
        return [predicted[index] for index in range(len(documents))]
