"""`argweave evidence`: the units that support or attack a unit."""

import json
import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from datamodules.analysis.evidence import REQUIRED_LINK, Evidence, find_evidence
from datamodules.document import Document
from datamodules.errors import InputError
from lightning_modules.commands.inputs import add_input_arguments, read_input

logger = logging.getLogger(__name__)


def main(argv: list[str]) -> None:
    parser = ArgumentParser(
        prog="argweave evidence",
        description="List the units that support or attack a unit, each with its info-required chain.",
    )
    add_input_arguments(parser)
    parser.add_argument("--id", help="one document (default: all)")
    parser.add_argument("--unit", type=int, metavar="N", help="counted from 0 (default: the main unit)")
    parser.add_argument("--json", action="store_true", help="print JSON Lines, a document a line")
    args = parser.parse_intermixed_args(argv)

    for document, unit in _targets(args):
        found = find_evidence(document, unit)
        print(json.dumps(_record(document, unit, found)) if args.json else _text(document, unit, found))


def _targets(args: Namespace) -> Iterator[tuple[Document, int]]:
    """Each chosen document with the unit to look up. Those that lack the unit are left out."""
    used = skipped = 0
    for document in read_input(args):
        if args.id not in (None, document.id):
            continue
        unit = document.main_unit if args.unit is None else args.unit
        if unit is not None and 0 <= unit < len(document.units):
            used += 1
            yield document, unit
        else:
            skipped += 1
    if not (used or skipped):
        raise InputError(f"no document has the id {args.id!r}.\nCheck the id, or drop --id to see them all.")
    wanted = "a main unit" if args.unit is None else f"a unit {args.unit}"
    if not used:
        subject = "no document has" if args.id is None else f"document {args.id!r} does not have"
        raise InputError(f"{subject} {wanted}.\nChoose a unit with --unit N, counted from 0.")
    if skipped:
        logger.info("note: left out documents without %s (%d).", wanted, skipped)


def _record(document: Document, unit: int, found: list[Evidence]) -> dict[str, Any]:
    def described(index: int) -> dict[str, Any]:
        return {"unit": index, "type": document.units[index].type, "text": document.unit_text(index)}

    evidence = [
        described(item.unit)
        | {"link": item.type, "prob": item.prob, "required": [described(index) for index in item.required]}
        for item in found
    ]
    annotator = document.meta.get("annotator")
    return {"id": document.id, "annotator": annotator, **described(unit), "evidence": evidence}


def _text(document: Document, unit: int, found: list[Evidence]) -> str:
    def quoted(index: int) -> str:
        return f"[{index}] {' '.join(document.unit_text(index).split())}"

    annotator = document.meta.get("annotator")
    lines = [f"{document.id}{'' if annotator is None else f' by {annotator}'}: {quoted(unit)}"]
    for item in found:
        lines.append(
            f"  {item.type}{'' if item.prob is None else f' ({item.prob:.2f})'}: {quoted(item.unit)}"
        )
        lines += [f"    {REQUIRED_LINK}: {quoted(index)}" for index in item.required]
    if not found:
        lines.append("  Nothing supports or attacks it.")
    return "\n".join(lines) + "\n"
