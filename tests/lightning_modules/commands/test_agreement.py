import json

import pytest

from datamodules.document import Document, Link, Unit
from datamodules.formats import read_documents, write_documents
from lightning_modules.run import main


def version(types, links=None, **meta):
    return Document(
        "d", "a b c", [Unit(2 * at, 2 * at + 1, type) for at, type in enumerate(types)], links, meta
    )


@pytest.fixture
def save(tmp_path):
    def saved(name, *documents):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_documents(documents, out=tmp_path / name)
        return str(tmp_path / name)

    return saved


def report(capsys, *arguments):
    assert main(["agreement", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_sciarg_cl_gives_the_papers_table_3(corpora, capsys):
    corpora("sciarg")
    tasks = report(capsys, "--corpus", "sciarg_cl")["tasks"].values()
    assert [t["cohen_kappa"] for t in tasks] == pytest.approx([0.77, 0.94, 0.72, 0.79, 0.92, 0.59], abs=0.01)
    assert [t["accuracy"] for t in tasks] == pytest.approx([0.81, 0.96, 0.77, 0.84, 0.97, 0.61], abs=0.01)


def test_annotators_are_named_by_their_meta_or_else_their_input(save, capsys):
    named = save("both.jsonl", version("xxy", annotator="kim"), version("xyy", annotator="lee"))
    assert report(capsys, named, save("max.jsonl", version("xyy")))["annotators"] == ["kim", "lee", "max"]


def test_inputs_with_one_name_are_told_apart_by_their_path(save, capsys):
    paths = [save(f"{name}/labels.jsonl", version("xyy")) for name in ("kim", "lee")]
    assert report(capsys, *paths)["annotators"] == paths


def test_a_scheme_brings_its_coarse_types(save, capsys):
    paths = [save(f"{type}.jsonl", version([type, "proposal"])) for type in ("result", "observation")]
    tasks = report(capsys, *paths, "--scheme", "sciarg_cl")["tasks"]
    assert (tasks["unit_type"]["accuracy"], tasks["coarse_type"]["accuracy"]) == (0.5, 1)


def test_the_tables_show_scores_pairs_and_confusions(save, capsys):
    main(
        [
            "agreement",
            *(
                save(f"{name}.jsonl", version(types))
                for name, types in [("a", "xxy"), ("b", "xyy"), ("c", "xyy")]
            ),
        ]
    )
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["unit_type", "3", "0.550", "0.600", "±", "0.346", "0.778", "±", "0.192"] in rows
    assert ["a", "and", "b", "0.400", "0.400"] in rows
    assert ["unit_type", "a:", "x", "b:", "y", "1"] in rows


def test_a_consensus_that_breaks_the_scheme_is_written_with_a_warning(save, tmp_path, capsys):
    ring = [Link(1, 0), Link(2, 1), Link(0, 2)]
    paths = [save(f"{at}.jsonl", version("xxx", ring[:at] + ring[at + 1 :])) for at in range(3)]
    assert main(["agreement", *paths, "--scheme", "tree", "--consensus", str(tmp_path / "out.jsonl")]) == 0
    assert list(read_documents([tmp_path / "out.jsonl"])) == [version("xxx", ring)]
    assert "form a cycle" in capsys.readouterr().err


def test_the_consensus_never_replaces_an_annotators_file(save):
    paths = [save("kim.jsonl", version("xxy")), save("lee.jsonl", version("xyy"))]
    assert main(["agreement", *paths, "--consensus", paths[1]]) == 2
    assert list(read_documents(paths[1:])) == [version("xyy")]


def test_a_corpus_with_one_set_of_labels_is_refused(capsys):
    assert main(["agreement", "--corpus", "sample"]) == 2
    assert "one set of labels" in capsys.readouterr().err
