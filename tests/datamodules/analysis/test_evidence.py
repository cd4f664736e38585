import pytest

from datamodules.analysis.evidence import Evidence, find_evidence
from datamodules.errors import InputError

NEEDS = "info-required"


def test_evidence_is_direct_support_and_attack_with_the_chains_below(labelled):
    links = [(6, 2, "attack", 0.5), (1, 2, "support"), (0, 1, NEEDS), (7, 0, NEEDS)]
    ignored = [(3, 2, "elaboration"), (4, 1, "support"), (5, 4, NEEDS), (8, 2, NEEDS)]
    document = labelled(9, links + ignored, main=[2])
    assert find_evidence(document) == [Evidence(1, "support", None, (0, 7)), Evidence(6, "attack", 0.5, ())]
    assert find_evidence(document, 1) == [Evidence(4, "support", None, (5,))]


def test_unit_zero_is_not_taken_for_the_default(labelled):
    document = labelled(3, [(1, 0, "support"), (0, 2, "support")], main=[2])
    assert [evidence.unit for evidence in find_evidence(document, 0)] == [1]


def test_a_cycle_ends_and_never_lists_the_target(labelled):
    document = labelled(4, [(1, 0, "support"), (2, 1, NEEDS), (1, 2, NEEDS), (0, 2, NEEDS), (3, 0, NEEDS)])
    assert find_evidence(document, 0) == [Evidence(1, "support", None, (2,))]


def test_a_very_deep_chain_is_followed_to_its_end(labelled):
    document = labelled(20_000, [(1, 0, "support")] + [(at, at - 1, NEEDS) for at in range(2, 20_000)])
    assert find_evidence(document, 0)[0].required == tuple(range(2, 20_000))


def test_unlabelled_links_give_no_evidence(labelled):
    assert find_evidence(labelled(2), 0) == []


@pytest.mark.parametrize(("unit", "message"), [(None, "no main unit"), (2, "no unit 2"), (-1, "no unit -1")])
def test_a_missing_unit_is_refused(labelled, unit, message):
    with pytest.raises(InputError, match=message):
        find_evidence(labelled(2, []), unit)
