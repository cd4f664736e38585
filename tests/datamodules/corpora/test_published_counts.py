"""The real corpora against their papers' tables. docs/corpora.md explains each difference."""

import zipfile
from collections import Counter

import pytest

from datamodules.analysis.statistics import Statistics
from datamodules.corpora import SPLITS

PUBLISHED = [
    (
        "sciarg_cl",
        {},
        [176, 19, 30],
        {"units": 1199, "links": 1199 - 225},
        {"second unit types": 88},
    ),
    ("sciarg_bio", {}, [225, 25, 35], {"units": 2787, "links": 2787 - 285}, {"second unit types": 99}),
    ("cdcp", {}, [501, 80, 150], {"units": 4932, "links": 1426 - 3, "heads": 1037}, {"repeated links": 3}),
    (
        "abstrct",
        {},
        [350, 50, 300],
        {"units": 5693, "link_types": {"support": 2402 - 1, "attack": 70}, "heads": 1138},
        {"partial attacks": 285, "repeated links": 1},
    ),
    (
        "abstrct",
        {"annotated_only": True, "partial_attacks": True},
        [350, 50, 300],
        {"units": 4473, "link_types": {"support": 2402 - 1, "attack": 70 + 285}},
        {"repeated links": 1},
    ),
    (
        "echr",
        {},
        [27, 7, 8],
        {"units": pytest.approx(6331, rel=0.02), "links": 1946, "heads": 741},
        {"clauses before the law section": 10456 - 4683, "links before the law section": 5},
    ),
    (
        "echr",
        {"annotated_only": True},
        [27, 7, 8],
        {"units": 4683, "links": 1946, "heads": 741},
        {"clauses before the law section": 10456 - 4683, "links before the law section": 5},
    ),
]


@pytest.mark.parametrize(("name", "options", "sizes", "counts", "left_out"), PUBLISHED)
def test_a_corpus_has_its_published_counts_and_only_its_schemes_labels(
    real, name, options, sizes, counts, left_out
):
    corpus, documents = real(name, **options)
    found = Statistics.of(documents).to_dict()
    assert [len(corpus.documents(split)) for split in SPLITS] == sizes
    assert {key: found[key] for key in counts} == counts
    assert corpus.left_out == left_out
    assert found["labelled_documents"] == len({document.id for document in documents}) == sum(sizes)
    assert set(found["unit_types"]) <= set(corpus.scheme.unit_types)
    assert set(found["link_types"]) == set(corpus.scheme.link_types)


def test_abstrct_names_its_three_test_sets(real):
    corpus, _ = real("abstrct")
    subsets = Counter(document.meta["subset"] for document in corpus.documents("test"))
    assert subsets == {"neoplasm": 100, "glaucoma": 100, "mixed": 100}


@pytest.mark.parametrize("name", ["sciarg_cl", "cdcp", "abstrct", "echr"])
def test_an_unpacked_corpus_reads_like_its_archive(real, name, tmp_path, monkeypatch):
    corpus, packed = real(name)
    archives = list(corpus.folder.glob("*.zip"))
    if not archives:
        pytest.skip(f"needs the archive of {name}")
    for archive in archives:
        with zipfile.ZipFile(archive) as files:
            files.extractall(tmp_path / corpus.folder.name / "some" / "depth")
    monkeypatch.setenv("ARGWEAVE_DATA", str(tmp_path))
    assert real(name)[1] == packed
