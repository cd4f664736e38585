from hypothesis import example, given, settings
from hypothesis import strategies as st

from datamodules.batching.sampler import TrainingBatches, sorted_batches


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(1, 900), min_size=1, max_size=60), st.integers(1, 999), st.none() | st.integers(1, 9)
)
def test_every_epoch_has_each_example_once_in_the_announced_number_of_batches(lengths, tokens, size):
    sampler = TrainingBatches(lengths, tokens, size, seed=3)
    for epoch in range(3):
        sampler.epoch = epoch
        batches = list(sampler)
        assert len(batches) == len(sampler)
        assert all(batches)
        assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 300), max_size=60), st.integers(1, 999))
@example([0, 0], 5)
def test_a_batch_exceeds_its_budget_by_less_than_one_example(lengths, tokens):
    batches = sorted_batches(lengths, tokens)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(sum(lengths[index] for index in batch) <= tokens + max(lengths) for batch in batches)


def test_the_order_follows_from_the_seed_and_the_epoch():
    def order(seed, epoch):
        sampler = TrainingBatches(range(10, 90), 200, None, seed)
        sampler.epoch = epoch
        return list(sampler)

    assert order(1, 0) == order(1, 0)
    assert order(1, 0) != order(1, 1)
    assert order(1, 0) != order(2, 0)
