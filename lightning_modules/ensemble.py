"""Several saved models as one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from datamodules.document import Document
from datamodules.errors import InputError
from lightning_modules.model import ArgumentModel, Scored


class Ensemble(nn.Module):
    """Averages the members' log-probabilities and thresholds, then decodes once, with the first member."""

    def __init__(self, members: Sequence[ArgumentModel], names: Sequence[str]) -> None:
        super().__init__()
        self.members = list(members)
        self._moved_together = nn.ModuleList(members)
        self.first, self.scheme = members[0], members[0].scheme
        for member, name in zip(members, names, strict=True):
            for trait, value in _traits(member).items():
                if value != _traits(self.first)[trait]:
                    raise InputError(
                        f"{name} and {names[0]} differ in their {trait}.\nLeave one of them out."
                    )
        for buffers in zip(*(member.heads.buffers() for member in members), strict=True):
            buffers[0].copy_(torch.stack(buffers).mean(0))

    def averaged(self, per_member: Sequence[Sequence[Scored]]) -> list[Scored]:
        merged = []
        for rows in zip(*per_member, strict=True):
            (document, first), scores = rows[0], {}
            for head in first:
                parts = [row[head] for _, row in rows]
                if not all(np.array_equal(part.ends, first[head].ends) for part in parts):
                    raise InputError(
                        f"the models read different pairs of document {document.id}.\n"
                        "Give them one tokenizer and max_length, or use the one_pass layout."
                    )
                units, pairs = np.mean([p.units for p in parts], 0), np.mean([p.pairs for p in parts], 0)
                scores[head] = replace(first[head], units=units, pairs=pairs)
            merged.append((document, scores))
        return merged

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        scored = self.averaged([member.score(documents) for member in self.members])
        return [self.first.decode(*row) for row in scored]


def _traits(model: ArgumentModel) -> dict[str, object]:
    settings = model.settings
    return {
        "labels and rules": replace(model.scheme, name=""),
        "heads": list(model.weights),
        "layout": settings.layout,
        "window": settings.window,
        "heads_given": settings.heads_given,
        "tune_thresholds": settings.tune_thresholds,
    }
