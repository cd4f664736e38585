"""Where a project stands, as JSON values and as text."""

from collections import Counter
from typing import Any

from datamodules.analysis.kappa import fleiss_kappa
from datamodules.annotation.batches import taken
from datamodules.annotation.project import Project
from datamodules.annotation.votes import count_votes, heads_of
from datamodules.formats.records import excerpt

LISTED = 20


def status(project: Project) -> dict[str, Any]:
    answers, outcome, closed = project.answers(), count_votes(project), taken(project)
    units = sum(len(document.units) for document in project.documents)
    batches, answered = [], {(given.batch, given.item) for given in project.history()}
    for batch, released in project.batches().items():
        asked = project.asked(batch)
        done = sum((batch, item) in answered for item in asked)
        batches.append({"batch": batch, "asked": len(asked), "answered": done, "released": released})
    shared = [given.values() for given in answers.values() if len(given) > 1]
    disagreements = [
        {
            "document": project.documents[item.document].id,
            "unit": item.unit + 1,
            "text": project.documents[item.document].unit_text(item.unit),
            "answers": {person: str(answer) for person, answer in sorted(given.items())},
            "label": str(outcome.settled[item]) if item in outcome.settled else None,
            "disputed": outcome.disputed.get(item),
        }
        for item, given in answers.items()
        if item in outcome.disputed or len(set(given.values())) > 1
    ]
    return {
        "scheme": project.scheme.to_dict(),
        "documents": len(project.documents),
        "units": units,
        "labelled": len(outcome.settled),
        "disputed": len(outcome.disputed),
        "out": len(closed) - len(answers),
        "open": units - len(closed),
        "links": sum(len(answer.links or ()) for answer in outcome.settled.values()),
        "batches": batches,
        "annotators": dict(sorted(Counter(person for given in answers.values() for person in given).items())),
        "shared_units": len(shared),
        "kappa": {
            "type": fleiss_kappa([answer.type for answer in given] for given in shared),
            "head": fleiss_kappa(list(map(heads_of, given)) for given in shared),
        },
        "disagreements": sorted(disagreements, key=lambda row: not row["disputed"]),
        "trainings": [{"units": t.units, "metrics": t.metrics} for t in project.trainings()],
    }


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def as_text(report: dict[str, Any]) -> str:
    scheme = report["scheme"]
    lines = [
        f"{counted(report['documents'], 'document')}, {counted(report['units'], 'unit')}: "
        + ", ".join(f"{report[state]:,} {state}" for state in ("labelled", "disputed", "out", "open")),
        f"structure: {scheme['structure']}{', with one main unit' * scheme['main_unit']}",
        f"unit types: {', '.join(scheme['unit_types']) or 'not asked for'}",
        f"link types: {', '.join(scheme['link_types'])}",
    ]
    for row in report["batches"]:
        lines.append(
            "batch {batch}: {answered} of {asked} answered".format(**row) + ", released" * row["released"]
        )
    for number, row in enumerate(report["trainings"], 1):
        lines.append(
            f"training {number}: {row['units']:,} units, val/score {row['metrics']['val/score']:.3f}"
        )
    if report["annotators"]:
        lines.append(
            "answers: " + ", ".join(f"{who} {count:,}" for who, count in report["annotators"].items())
        )
    if kappas := [f"{task} {kappa:.2f}" for task, kappa in report["kappa"].items() if kappa is not None]:
        lines.append(
            f"Fleiss' kappa on {counted(report['shared_units'], 'shared unit')}: {', '.join(kappas)}"
        )
    for row in report["disagreements"][:LISTED]:
        result = f"disputed, since {row['disputed']}" if row["disputed"] else f"by vote {row['label']}"
        lines.append(f"\n{row['document']}, unit {row['unit']} ({excerpt(row['text'])}): {result}")
        lines += [f"  {person}: {answer}" for person, answer in row["answers"].items()]
    if len(report["disagreements"]) > LISTED:
        lines.append(f"\n--json lists all {len(report['disagreements']):,} disagreements.")
    return "\n".join(lines)
