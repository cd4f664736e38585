from datamodules.analysis.statistics import Statistics
from datamodules.document import Document, Link, Unit

SENTENCES = ["Thus ban it.", "But it hurts, but badly.", "Because I saw it.", "But fine."]


def document(links):
    text = " ".join(SENTENCES)
    units = (Unit(text.index(words), text.index(words) + len(words), "claim") for words in SENTENCES)
    return Document("d", text, tuple(units), links)


def test_a_worked_example():
    found = Statistics.of([document((Link(0, 1, "attack"), Link(1, 2), Link(0, 2, "attack")))]).to_dict()
    assert [found[key] for key in ("documents", "words", "units", "links", "heads")] == [1, 14, 4, 3, 2]
    assert found["density"] == 2 / 4
    assert found["unit_types"] == {"claim": 4}
    assert found["link_types"] == {"attack": 2, "untyped": 1}
    assert found["distances"] == {"1": 2, "2": 1}
    assert found["marked_share"] == 1
    assert found["markers"]["but"] == {"head": 0, "tail": 0, "both": 1, "neither": 1}
    assert found["markers"]["thus"]["head"] == found["markers"]["because"]["tail"] == 1
    assert len(found["markers"]) == 18


def test_a_window_covers_links_on_both_sides_up_to_its_edge():
    links = tuple(Link(21, tail) for tail in (0, 1, 15, 16, 26, 31))
    statistics = Statistics.of([Document("d", "", (Unit(0, 0),) * 32, links)])
    assert sorted(statistics.distances) == [-21, -20, -6, -5, 5, 10]
    assert statistics.to_dict()["window_coverage"] == {"5": 2 / 6, "10": 4 / 6, "20": 5 / 6}


def test_density_counts_documents_without_links_but_not_unlabelled_ones():
    assert Statistics.of([document((Link(0, 1),)), document(()), document(None)]).density == 1 / 8


def test_shares_of_nothing_are_unknown():
    found = Statistics.of([]).to_dict()
    assert found["density"] is found["marked_share"] is found["window_coverage"]["5"] is None
