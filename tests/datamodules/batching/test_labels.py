from datamodules.batching.labels import (
    HEAD_TO_TAIL,
    TAIL_TO_HEAD,
    UNKNOWN,
    UNLINKED,
    pair_labels,
    unit_labels,
)
from datamodules.layouts.example import Example
from datamodules.scheme import Scheme

SCHEME = Scheme("s", unit_types=("claim", "premise"), link_types=("support", "attack"))


def example(document):
    return Example(document, units=[(0, 0), (1, 1), (2, 2)], pairs=[(0, 1, 0, 1), (1, 0, 1, 0), (0, 2, 0, 2)])


def test_labels_become_class_indices(make_document):
    labelled = example(make_document("abc", [(0, 1, "attack")], ["claim", "premise", "other"], main=0))
    assert unit_labels(labelled, SCHEME) == [(0, 1, 0, 1), (1, 0, 2, 0), (UNKNOWN, 0, 0, 1)]
    assert pair_labels(labelled, SCHEME) == [(2, TAIL_TO_HEAD), (0, HEAD_TO_TAIL), (0, UNLINKED)]


def test_unlabelled_is_unknown_and_not_no_relation(make_document):
    unlabelled = example(make_document("abc"))
    assert unit_labels(unlabelled, SCHEME) == [(UNKNOWN,) * 4] * 3
    assert pair_labels(unlabelled, SCHEME) == [(UNKNOWN, UNKNOWN)] * 3
    assert pair_labels(example(make_document("abc", links=[])), SCHEME) == [(0, UNLINKED)] * 3
