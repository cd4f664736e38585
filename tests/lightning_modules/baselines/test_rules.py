import pytest

from datamodules.corpora import open_corpus
from datamodules.document import Link
from datamodules.scheme import Scheme
from lightning_modules.baselines import BASELINES
from lightning_modules.scoring.totals import scores


def test_adjacent_takes_its_direction_from_validation_and_its_type_from_training(make_document):
    train = [make_document("abcd", [(0, 1, "attack"), (1, 2, "support"), (2, 3, "support")])]
    val = [make_document("abc", [(1, 0, "support")])]
    adjacent = BASELINES["adjacent"](Scheme("toy", link_types=("attack", "support")))
    adjacent.fit(train, val)
    assert adjacent.chosen == {"direction": "next"}
    assert adjacent.predict(val)[0].links == (Link(1, 0, "support"), Link(2, 1, "support"))


@pytest.mark.parametrize(
    ("name", "options", "rule", "percents"),
    [
        ("cdcp", {}, "no_links", [45.9, 49.2, 0]),
        ("cdcp", {}, "adjacent", [71.9, 58.5, 21.8]),
        ("echr", {"annotated_only": True}, "adjacent", [63.1, 55.2, 10.7]),
    ],
)
def test_the_rules_reach_their_known_scores(corpora, name, options, rule, percents):
    corpora(name)
    corpus = open_corpus(name, **options)
    baseline, test = BASELINES[rule](corpus.scheme), corpus.documents("test")
    baseline.fit(corpus.documents("train"), corpus.documents("val"))
    found = scores(test, baseline.predict(test), corpus.scheme, ["relation"])
    keys = ["paper_macro_f1", "strict_macro_f1", "link_f1"]
    assert [100 * found[f"relation/{key}"] for key in keys] == pytest.approx(percents, abs=0.05)
