"""The self-supervised heads."""

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM

from datamodules.errors import InputError, unknown_name
from datamodules.pretraining.corruption import PERTURBATIONS
from datamodules.pretraining.datamodule import CorruptedBatch
from lightning_modules.encoder import Encoder
from lightning_modules.heads import HEADS
from lightning_modules.settings import ModelSettings


class MaskedLmHead(nn.Module):
    """BERT's and RoBERTa's: a dense layer, a norm, and the word embeddings as the output matrix."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        if encoder.tokenizer.tokenizer.mask_token_id is None:
            raise InputError("the encoder's tokenizer has no mask token.\nSet --model.heads.masked_lm 0.")
        words, size = encoder.network.get_input_embeddings().weight.shape
        self.dense = nn.Linear(encoder.size, size)
        self.norm = nn.LayerNorm(size, eps=getattr(encoder.network.config, "layer_norm_eps", 1e-12))
        self.bias = nn.Parameter(torch.zeros(words))

    def load_published(self, name: str) -> bool:
        """Take the weights that ship with the encoder, if it has any."""
        try:
            model, report = AutoModelForMaskedLM.from_pretrained(name, output_loading_info=True)
        except (OSError, ValueError):
            return False
        # Each architecture has its own names for the same three parts.
        others = set(model.modules()) - {*model.base_model.modules(), model.get_output_embeddings()}
        dense, norms = ([m for m in others if isinstance(m, kind)] for kind in (nn.Linear, nn.LayerNorm))
        missing = [key for key in report["missing_keys"] if not key.startswith(model.base_model_prefix)]
        if missing or len(dense) != 1 or len(norms) != 1 or dense[0].weight.shape != self.dense.weight.shape:
            return False
        self.dense.load_state_dict(dense[0].state_dict())
        self.norm.load_state_dict(norms[0].state_dict())
        self.bias.data.copy_(model.get_output_embeddings().bias)
        return True

    def forward(self, states: Tensor, batch: CorruptedBatch, encoder: Encoder) -> tuple[Tensor, Tensor]:
        """The logits, [masked tokens, words], and the true classes."""
        hidden = self.norm(nn.functional.gelu(self.dense(states.index_select(0, batch.masked_at))))
        words = encoder.network.get_input_embeddings().weight
        return nn.functional.linear(hidden, words, self.bias), batch.masked_ids


class PerturbationHead(nn.Module):
    """Whether each sentence is unchanged, from another document, or out of place."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.output = nn.Linear(2 * encoder.size, len(PERTURBATIONS))

    def forward(self, states: Tensor, batch: CorruptedBatch, encoder: Encoder) -> tuple[Tensor, Tensor]:
        return self.output(torch.cat(encoder.pool([states], batch), -1)), batch.perturbation


PRETRAINING_HEADS: dict[str, type[MaskedLmHead | PerturbationHead]] = {
    "masked_lm": MaskedLmHead,
    "perturbation": PerturbationHead,
}


def pretraining_weights(settings: ModelSettings) -> dict[str, float]:
    """The loss weight of each head that is on. Both are, unless the config names one."""
    # A corpus's config names its task heads, which have no part here.
    asked = {name: weight for name, weight in (settings.heads or {}).items() if name not in HEADS}
    for name in asked.keys() - PRETRAINING_HEADS.keys():
        raise unknown_name("pre-training head", name, PRETRAINING_HEADS)
    if not any(asked.values()):
        asked = dict.fromkeys(PRETRAINING_HEADS, 1.0) | asked
    weights = {name: asked[name] for name in PRETRAINING_HEADS if asked.get(name)}
    if not weights:
        raise InputError(f"no head is on.\nGive one a weight in model.heads: {', '.join(PRETRAINING_HEADS)}.")
    if settings.frozen_share == 1 and not settings.unfreeze_every:
        raise InputError(
            "a wholly frozen encoder learns nothing from pre-training.\nLower model.frozen_share."
        )
    return weights
