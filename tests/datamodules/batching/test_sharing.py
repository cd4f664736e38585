from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules.batching.sampler import TrainingBatches, sorted_batches
from datamodules.batching.sharing import SplitBatches, dealt
from datamodules.joint import MixedBatches

quick = settings(derandomize=True, max_examples=50, deadline=None)
lengths = st.lists(st.integers(1, 90), min_size=1, max_size=30)


@quick
@given(lengths, st.integers(1, 5))
def test_the_ranks_together_read_one_processs_batch_in_even_parts(lengths, ranks):
    def batches():
        return TrainingBatches(lengths, 200, None, seed=1)

    shares = [SplitBatches(batches(), lengths, rank, ranks) for rank in range(ranks)]
    for whole, *parts in zip(batches(), *shares, strict=True):
        assert all(part.indices and part.step_tokens == sum(lengths[i] for i in whole) for part in parts)
        real = [[] if part.filler else part.indices for part in parts]
        assert sorted(index for part in real for index in part) == sorted(whole)
        loads = [sum(lengths[index] for index in part) for part in real]
        assert max(loads) - min(loads) <= max(lengths[index] for index in whole)


@quick
@given(lengths, st.integers(1, 5))
def test_evaluation_counts_every_example_once_in_equally_many_steps(lengths, ranks):
    shares = [dealt(sorted_batches(lengths, 200), rank, ranks) for rank in range(ranks)]
    assert len({len(mine) for mine in shares}) == 1
    counted = [index for mine in shares for share in mine if not share.filler for index in share.indices]
    assert sorted(counted) == list(range(len(lengths)))


def test_a_small_set_is_repeated_evenly_to_fill_an_epoch():
    batches = TrainingBatches([10] * 4, 20, None, seed=1)
    batches.steps = 6
    assert Counter(index for batch in batches for index in batch) == dict.fromkeys(range(4), 3)


@pytest.mark.parametrize(("temperature", "expected"), [(1, [90, 10]), (2, [75, 25]), (1e9, [50, 50])])
def test_the_temperature_evens_out_the_corpora(temperature, expected):
    parts = [TrainingBatches([5] * size, 5, None, seed=1) for size in (90, 10)]
    mixed = MixedBatches(parts, [0, 90], temperature, seed=1)
    drawn = Counter(batch[0] >= 90 for batch in mixed)
    assert [drawn[False], drawn[True]] == expected
    assert len(mixed) == 100


def test_a_joint_epoch_is_no_shorter_than_min_batches():
    parts = [TrainingBatches([5] * 2, 5, None, seed=1) for _ in range(2)]
    parts[0].steps = 20
    assert len(list(MixedBatches(parts, [0, 2], 1, seed=1))) == 20
