import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics.pairwise import cosine_similarity

from datamodules import Document, Unit
from datamodules.layouts.cues import CUES, pair_cues


def test_shared_tokens_count_by_their_rarity(make_document):
    tokens = [[1, 2, 2], [1, 2, 3], [1]]
    rows = pair_cues(make_document("abc"), range(3), tokens, [(0, 1), (1, 0)])
    everywhere, twice, once = (math.log(4 / count) ** 2 for count in (3, 2, 1))
    share = (everywhere + twice) / (everywhere + twice + once)
    assert rows[:, :3] ** 2 == pytest.approx(np.array([[share**0.5, 1, share], [share**0.5, share, 1]]), 1e-4)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.lists(st.integers(0, 5), min_size=1), min_size=2, max_size=5))
def test_the_first_cue_is_the_root_of_scikit_learns_cosine(make_document, tokens):
    pairs = list(permutations(range(len(tokens)), 2))
    rows = pair_cues(make_document("a" * len(tokens)), range(len(tokens)), tokens, pairs)
    present = np.array([[token in unit for token in range(6)] for unit in tokens])
    cosines = cosine_similarity(present * np.log((len(tokens) + 1) / present.sum(0).clip(1)))
    assert rows[:, 0] ** 2 == pytest.approx([cosines[pair] for pair in pairs], abs=1e-4)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_sentences_and_lines_are_counted_between_the_units(line_end):
    parts = ["Zero.", "It costs 2.5", "so wait", "“Really?”", "Yes"]
    text = f"Zero. It costs 2.5, so wait. “Really?”{line_end * 2}Yes"
    document = Document("d", text, [Unit(text.index(part), text.index(part) + len(part)) for part in parts])
    rows = pair_cues(document, range(1, 5), [[0]] * 5, [(2, 1), (2, 3), (3, 4), (4, 1)])
    assert rows[:, 3:].tolist() == [[1, 0, 1, 0], [0, 1, 1, 0], [0, 1, 0, 1], [0, 0, 0, 1]]


@pytest.mark.parametrize("texts", ["", "a"])
def test_no_pairs_have_no_cues(make_document, texts):
    assert pair_cues(make_document(texts), range(len(texts)), [[0]] * len(texts), []).shape == (0, CUES)
