import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from datamodules.annotation.label_studio import ALL, SOME


def confirm(choice):
    return {"type": "choices", "from_name": "confirm", "to_name": "text", "value": {"choices": [choice]}}


def mark(task, region, *choices):
    span = next(result["value"] for result in task["predictions"][0]["result"] if result.get("id") == region)
    value = {key: span[key] for key in ("start", "end", "text")} | {"choices": choices}
    return {"id": region, "type": "choices", "from_name": "marks", "to_name": "text", "value": value}


def submitted(task, *results, **fields):
    return {"completed_by": 1, "result": [*task["predictions"][0]["result"], *results], **fields}


def exported(team, task, *annotations):
    file = team.folder / "export.json"
    file.write_text(json.dumps([task | {"id": 7, "annotations": annotations}]))
    return file


@pytest.fixture
def task(suggested):
    return json.loads((suggested.export("--batch", 1, to="label_studio") / "tasks.json").read_bytes())[0]


def test_untouched_skipped_drafted_and_bulk_copied_tasks_are_no_labels(suggested, task):
    assert "nothing was imported" in suggested.run(
        "import", suggested.export("--batch", 1, to="label_studio")
    )
    done = submitted(task, confirm(ALL))
    file = exported(suggested, task | {"drafts": [done]}, done | {"was_cancelled": True}, submitted(task))
    assert "nothing was imported" in suggested.run("import", file)


def test_confirming_a_task_takes_every_unit_but_the_skipped(suggested, task):
    suggested.run(
        "import", exported(suggested, task, submitted(task, confirm(ALL), mark(task, "u2", "skip")))
    )
    assert suggested.labels() == {"a1": "premise,2,support", "a2": "claim,0,,yes"}


def test_each_persons_latest_annotation_counts(suggested, task):
    file = exported(
        suggested,
        task,
        submitted(task, confirm(SOME), mark(task, "u0", "checked"), updated_at="2026-01-02"),
        submitted(task, confirm(ALL), updated_at="2026-01-01"),
        submitted(
            task, confirm(SOME), mark(task, "u2", "checked"), completed_by={"email": "lee@example.com"}
        ),
    )
    assert "Drop --annotator" in suggested.refused("import", file, "--annotator", "kim")
    suggested.run("import", file)
    assert suggested.labels() == {"a1": "premise,2,support", "a3": "premise,2,attack"}
    assert suggested.status()["annotators"] == {"lee@example.com": 1, "user 1": 1}


def test_an_arrow_drawn_backwards_does_not_become_no_link(team):
    (task,) = json.loads((team.export("--units", 1, to="label_studio") / "tasks.json").read_bytes())
    regions = {result["value"]["labels"][0]: result["id"] for result in task["predictions"][0]["result"]}
    arrow = {"type": "relation", "from_id": regions["_context"], "to_id": regions["_asked"], "labels": []}
    message = team.refused("import", exported(team, task, submitted(task, confirm(ALL), arrow)))
    assert "export.json, task 7: " in message and "An arrow starts at" in message


def test_a_label_added_beside_the_suggested_one_is_refused(suggested, task):
    task["predictions"][0]["result"][-1]["labels"].append("support")
    file = exported(suggested, task, submitted(task, confirm(ALL)))
    assert "['attack', 'support']" in suggested.refused("import", file)


def test_a_suggested_main_unit_shows_without_a_click(task):
    assert task["data"]["notes"] == "Suggested as main: '=Cache them.'"


def test_json_min_is_refused(suggested, task):
    (suggested.folder / "min.json").write_text(json.dumps([task["data"] | {"annotation_id": 1}]))
    assert "Export as JSON instead" in suggested.refused("import", suggested.folder / "min.json")


def test_labels_stay_text_in_the_interface(start):
    team = start("--unit_types", '<b>&",$text')
    interface = ElementTree.parse(team.export(to="label_studio") / "interface.xml")
    assert [label.get("value") for label in interface.iter("Label")][:2] == ['<b>&"', "_x0024_text"]


def test_a_real_export_reads(start):
    """Saved from Label Studio 1.23.2 by scripts/label_studio_round.py, so model-labelled.

    The third region was drawn with the mouse, after two emoji.
    """
    texts = ["Tests are slow 🐢🐢 on <b>every</b> branch.", "\nWe cache their results."]
    texts.append("Builds now take 𝑥 < 2 minutes.")
    team = start("--unit_types", "motivation_problem,proposal,result", "--main_unit", texts={"a": texts})
    (task,) = json.loads(Path(__file__).with_name("label_studio_export.json").read_bytes())
    task["data"]["passage"] = team.rows(team.export())[0]["passage"]
    team.run("import", exported(team, task, *task["annotations"]))
    expected = {"a1": "motivation_problem,2,support", "a2": "proposal,0,,yes", "a3": "result,2,support"}
    assert team.labels() == expected
