from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy

from callbacks.acquisition import STRATEGIES, Reading, Strategy, coreset, make_strategy
from callbacks.acquisition.callback import uncertainty
from datamodules import InputError
from datamodules.corpora import open_corpus
from datamodules.pool import Pool

SAMPLE = open_corpus("sample").documents("val")


def reading_of(pool, **given):
    random = np.random.default_rng(0)
    values = Reading(random.random(len(pool)), random.random(len(pool)), random.random((len(pool.texts), 3)))
    return replace(values, **{name: np.array(rows, dtype=float) for name, rows in given.items()})


def pick(name, pool, budget, reading=None, seed=0, **options):
    return make_strategy(name, options).pick(pool, budget, reading, seed, 1)


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.parametrize("kind", ["pairs", "units", "documents"])
@pytest.mark.parametrize("with_model", [False, True])
def test_every_strategy_keeps_the_contract(make_document, name, kind, with_model):
    pool = Pool([*SAMPLE, make_document([]), make_document([""])], kind, window=2)
    reading = reading_of(pool) if with_model and STRATEGIES[name]().passes else None
    budget, picked = len(pool) // 3 + 1, []
    for left in (len(pool), len(pool) - budget, len(pool) - 2 * budget, 0):
        state = [array.copy() for array in (pool.open, pool.labelled, pool.read)]
        items = pick(name, pool, budget, reading)
        assert items == pick(name, pool, budget, reading)
        assert all(map(np.array_equal, state, (pool.open, pool.labelled, pool.read)))
        assert len(items) == min(budget, left)
        pool.take(items)
        picked += items
    assert sorted(picked) == list(range(len(pool)))


def test_random_prop_draws_evenly(make_document):
    pool = Pool([make_document("abcd")], "units", None)
    counts = np.bincount([pick("RANDOM-PROP", pool, 1, seed=seed)[0] for seed in range(800)])
    assert counts / 800 == pytest.approx([0.25] * 4, abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_random_ctx_takes_a_heads_whole_side_before_another(make_document, seed):
    pool = Pool([make_document("abcdefgh")], "pairs", window=3)
    items = pick("random_ctx", pool, 10, seed=seed)
    sides = [(pool.head[item], pool.start[item] > pool.head[item]) for item in items]
    for head, after in set(sides) - {sides[-1]}:
        assert sides.count((head, after)) == min(3, 7 - head if after else head)


def test_entropy_and_disagreement_are_equations_2_and_3():
    # Two passes over three pairs: both unsure, both sure, each sure of another class.
    passes = np.array([[[0.5, 0.5], [1.0, 0.0], [0.9, 0.1]], [[0.5, 0.5], [1.0, 0.0], [0.2, 0.8]]])
    total, disagreement = uncertainty(passes).T
    assert total == pytest.approx([np.log(2), 0, entropy([0.55, 0.45])])
    assert disagreement == pytest.approx([0, 0, total[2] - (entropy([0.9, 0.1]) + entropy([0.2, 0.8])) / 2])


def test_max_entropy_and_bald_take_the_top_of_their_own_score(make_document):
    pool = Pool([make_document("abc")], "units", None)
    reading = reading_of(pool, entropy=[0.69, 0, 0.68], disagreement=[0.01, 0, 0.27])
    assert pick("max_entropy", pool, 2, reading) == [0, 2]
    assert pick("bald", pool, 2, reading) == [2, 0]


def test_coreset_updates_distances_as_it_picks(make_document):
    pool = Pool([make_document("abcde")], "units", None)
    pool.take([0])
    # 10 is farthest from 0. Then 9 is no longer second: 4 is.
    assert pick("coreset", pool, 3, reading_of(pool, vectors=[[0], [1.5], [4], [9], [10]])) == [4, 2, 1]


def test_coreset_equals_greedy_k_centre_on_the_full_table(monkeypatch):
    monkeypatch.setattr(coreset, "CELLS", 100)
    pool = Pool(SAMPLE, "units", None)
    centres, reading = [3, 9, 20, 21, 40], reading_of(pool)
    pool.take(centres)
    table = cdist(reading.vectors, reading.vectors)
    for _ in range(12):
        centres.append(table[centres].min(0).argmax())
    assert pick("coreset", pool, 12, reading) == centres[5:]


def test_novel_vocab_is_equation_4(make_document):
    pool = Pool(
        [make_document(["The cat, the dog", "the the the cat", "A bird", "dog dog fish fish"])], "units", None
    )
    pool.take([0])
    # 3/3 + 1/2 = 1.5; 1 + 1 = 2; 2/2 + 2/1 = 3
    assert pick("novel_vocab", pool, 3) == [3, 2, 1]


def test_markers_are_whole_words_in_any_case(make_document):
    pool = Pool(
        [make_document(["Butter is good.", "BUT it melts.", "Thought so.", "Due  to heat."])], "units", None
    )
    assert sorted(pick("disc_marker", pool, 2)) == [1, 3]
    assert sorted(pick("no_disc_marker", pool, 2)) == [0, 2]


def test_reading_cost_stays_in_a_passage_that_has_been_read(make_document):
    pool = Pool([make_document(["w " * 20] * 2), make_document(["w " * 20] * 2)], "pairs", None)
    reading = reading_of(pool, entropy=[0.6, 0.2, 0.5, 0.05])
    # 0.6 / 50 first; then 0.2 / 10 beats 0.5 / 50. With costly answers, 0.5 / 140 beats 0.2 / 100.
    assert pick("reading_cost", pool, 3, reading) == [0, 1, 2]
    assert pick("reading_cost", pool, 3, reading, label_words=100) == [0, 2, 1]


class Longest(Strategy):
    def __init__(self, repeat=False):
        self.repeat = repeat

    def select(self, pool, budget, reading, random):
        items = np.argsort(-pool.total(pool.words) * pool.open)[:budget]
        return items[[0] * budget] if self.repeat else items


def test_a_users_own_class_is_found_and_checked(make_document, monkeypatch):
    monkeypatch.setattr("callbacks.Longest", Longest, raising=False)
    pool = Pool([make_document(["a", "a b c", "a b"])], "units", None)
    assert pick("callbacks.Longest", pool, 2) == [1, 2]
    with pytest.raises(InputError, match="2 different open items"):
        pick("callbacks.Longest", pool, 2, repeat=True)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("entropy", {}, "Did you mean max_entropy"),
        ("nowhere.Mine", {}, "PYTHONPATH"),
        ("json.JSONDecoder", {}, "no strategy"),
        ("bald", {"pases": 3}, "Check its options"),
        ("bald", {"passes": 1}, "2 or more"),
    ],
)
def test_a_bad_strategy_names_the_fix(name, options, expected):
    with pytest.raises(InputError, match=expected):
        make_strategy(name, options)
