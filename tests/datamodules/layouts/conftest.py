import pytest
from transformers import AutoTokenizer

from datamodules.layouts import LAYOUTS
from datamodules.layouts.tokenizer import UnitTokenizer


@pytest.fixture(scope="session")
def tokenizer(tiny_encoder):
    return AutoTokenizer.from_pretrained(tiny_encoder)


@pytest.fixture(scope="session")
def layout(tokenizer):
    return lambda name, limit=128, **options: LAYOUTS[name](UnitTokenizer(tokenizer, limit), **options)


@pytest.fixture(scope="session")
def spelled(tokenizer):
    """An example's sequences as text; a marker stays a number."""

    def token(index):
        return str(index) if index < 0 else tokenizer.convert_ids_to_tokens(index)

    return lambda example: [" ".join(map(token, ids)) for ids in example.sequences]
