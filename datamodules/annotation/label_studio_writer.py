"""A batch for Label Studio: a task for each passage, and the labelling interface."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from datamodules.annotation import regions
from datamodules.annotation.items import Earlier, Passage
from datamodules.annotation.label_studio import ALL, SKIP, SOME
from datamodules.document import Document
from datamodules.formats import jsonl
from datamodules.formats.annotations import to_tool_label
from datamodules.formats.label_studio import MAIN
from datamodules.formats.records import excerpt
from datamodules.scheme import Scheme

_COLOURS = ("#1f77b4", "#d62728", "#2ca02c", "#9467bd", "#e377c2", "#17becf", "#bcbd22")
_INTERFACE = """<View>
  <Style>.passage .lsf-htx-richtext {{ line-height: 3.2 !important; }}</Style>
  <Text name="help" value="Check each coloured unit: its label, and the arrows that start at it. \
A checked unit with no arrow has no link. Grey units are context."/>
  <Labels name="label" toName="text">
    {labels}
    <Label value="{asked}" background="#ff9900"/>
    <Label value="{context}" background="#cccccc"/>
  </Labels>
  <Relations choice="single">{relations}</Relations>
  <View className="passage" style="margin: 2.5em 3.5em 1em">
    <Text name="text" value="$text" showLabels="true"/>
  </View>
  <Choices name="marks" toName="text" perRegion="true" choice="multiple" showInline="true">{marks}</Choices>
  <Choices name="confirm" toName="text" required="true" choice="single-radio"
           requiredMessage="Say which units you have checked.">{confirm}</Choices>
  <Text name="notes" value="$notes"/>
</View>
"""


def write(passages: Sequence[Passage], scheme: Scheme, earlier: Earlier, out: Path) -> None:
    tasks = ",\n".join(jsonl.dumps(_task(passage, earlier)) for passage in passages)
    out.mkdir()
    (out / "tasks.json").write_text(f"[\n{tasks}\n]\n", encoding="utf-8")
    (out / "interface.xml").write_text(_interface(scheme), encoding="utf-8")


def _label(name: str | None) -> str:
    return to_tool_label(name, unsafe=r"\$")  # `$name` would be looked up in the task


def _task(passage: Passage, earlier: Earlier) -> dict[str, Any]:
    document = regions.drawn(passage)
    settled = regions.settled_context(passage, earlier).items()
    # The mark shows only while its region is selected, and nobody should confirm what they have not seen.
    mains = [unit for unit, suggestion in passage.asked.items() if suggestion.main]
    lines = [f"Suggested as main: {excerpt(passage.document.unit_text(unit))}" for unit in mains]
    lines += [
        f"Settled earlier for {excerpt(passage.document.unit_text(u))}: {answer}" for u, answer in settled
    ]
    data = {"passage": passage.name, "doc_id": passage.document.id, "text": document.text}
    # Never an annotation, which would pass for someone's work.
    prediction = {"model_version": "argweave", "result": list(_results(document))}
    return {"data": data | {"notes": "\n".join(lines)}, "predictions": [prediction]}


def _results(document: Document) -> Iterator[dict[str, Any]]:
    for index, unit in enumerate(document.units):
        region = {"id": f"u{index}", "to_name": "text"}
        span = {"start": unit.start, "end": unit.end, "text": document.unit_text(index)}
        yield region | {
            "from_name": "label",
            "type": "labels",
            "value": span | {"labels": [_label(unit.type)]},
        }
        if unit.main:
            yield region | {"from_name": "marks", "type": "choices", "value": span | {"choices": [MAIN]}}
    for link in document.links or ():
        ends = {"from_id": f"u{link.tail}", "to_id": f"u{link.head}", "direction": "right"}
        yield {"type": "relation", **ends, "labels": [_label(link.type)] if link.type else []}


def _interface(scheme: Scheme) -> str:
    def tags(tag: str, values: Sequence[str]) -> str:
        return "".join(f"<{tag} value={quoteattr(value)}/>" for value in values)

    labels = [
        f'<Label value={quoteattr(_label(name))} background="{_COLOURS[index % len(_COLOURS)]}"/>'
        for index, name in enumerate(scheme.unit_types)
    ]
    return _INTERFACE.format(
        labels="\n    ".join(labels),
        asked=regions.ASKED,
        context=regions.CONTEXT,
        relations=tags("Relation", list(map(_label, scheme.link_types))),
        marks=tags("Choice", [MAIN] * scheme.main_unit + [regions.CHECKED, SKIP]),
        confirm=tags("Choice", [ALL, SOME]),
    )
