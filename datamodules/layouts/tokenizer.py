"""A Hugging Face tokenizer, reduced to what layouts need."""

from collections.abc import Sequence
from typing import Any


class UnitTokenizer:
    def __init__(self, tokenizer: Any, max_length: int) -> None:
        self.tokenizer = tokenizer
        self.max_length = max_length
        self.start: int = tokenizer.cls_token_id
        self.separator: int = tokenizer.sep_token_id
        self.padding: int = tokenizer.pad_token_id
        # BERT puts one separator between two texts, RoBERTa two.
        self.between = [self.separator] * max(tokenizer.num_special_tokens_to_add(pair=True) - 2, 1)
        self.uses_segments = "token_type_ids" in tokenizer.model_input_names

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Token ids without special tokens. A literal `[SEP]` or `</s>` stays text."""
        if not texts:
            return []
        # Folding white space makes the result independent of line ends and wrapping.
        folded = [" ".join(text.split()) for text in texts]
        return self.tokenizer(
            folded,
            add_special_tokens=False,
            split_special_tokens=True,
            return_attention_mask=False,
            return_token_type_ids=False,
            verbose=False,
        )["input_ids"]
