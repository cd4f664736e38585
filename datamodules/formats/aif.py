"""The Argument Interchange Format, as AIFdb's JSON: a unit is an I-node, and a link a scheme node."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, TextIO

from datamodules.document import Document, Link, Unit
from datamodules.errors import InputError
from datamodules.formats import bookkeeping, jsonl, limits
from datamodules.formats.annotations import from_tool_label, to_tool_label
from datamodules.formats.folders import Stems
from datamodules.formats.records import join_units
from datamodules.formats.values import name, objects, optional, required

logger = logging.getLogger(__name__)

_SCHEMES = {
    "support": ("RA", "Default Inference"),
    "attack": ("CA", "Default Conflict"),
    "rephrase": ("MA", "Default Rephrase"),
}
_LINK_TYPES = {kind: link_type for link_type, (kind, _) in _SCHEMES.items()}


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for count, (_, line) in enumerate(_graphs(documents), 1):
        stream.write(line)
        if count == 2:
            logger.info("note: most AIF tools read one graph a file. For that, give --out a folder.")


def files(documents: Iterable[Document]) -> Iterator[tuple[str, str]]:
    stems = Stems()
    return ((f"{stems.next(document)}.json", line) for document, line in _graphs(documents))


def is_graph(values: Mapping[str, Any]) -> bool:
    return "AIF" in values or ("nodes" in values and "edges" in values)


def from_graph(values: Mapping[str, Any], default_id: str, left_out: Counter[str]) -> Document:
    graph = optional(values, "AIF", dict) or values  # xAIF wraps the graph
    kept = optional(values, bookkeeping.KEY, dict)
    written = None if kept is None else jsonl.from_dict(kept, default_id)
    nodes: dict[str, dict[str, Any]] = {}
    for node in objects(graph, "nodes"):
        node_id = name(node, "nodeID")
        if node_id is None or node_id in nodes:
            problem = 'a node has no "nodeID"' if node_id is None else f"two nodes have the id {node_id}"
            raise InputError(f"{problem}.\nGive each node its own, as AIFdb's JSON does.")
        nodes[node_id] = node
    texts = {
        key: required(node, "text", str) for key, node in nodes.items() if required(node, "type", str) == "I"
    }
    limits.check_size(units=len(texts))
    if written is None:
        text, spans = join_units(texts.values())
        document, order = Document(default_id, text, tuple(Unit(*span) for span in spans)), list(texts)
    else:
        document, order = _place(texts, written)
    links = _links(graph, nodes, order, written is not None, left_out)
    document = replace(document, links=links if order else None)
    return document if written is None else bookkeeping.restore(document, written)


def _graphs(documents: Iterable[Document]) -> Iterator[tuple[Document, str]]:
    for document in documents:
        yield document, jsonl.dumps(_graph(document)) + "\n"
    logger.info(
        "note: AIF has no offsets, unit types, main unit or probabilities, and shows link types other than "
        "attack and rephrase as inference. The rest is under the key %r, which other tools ignore.",
        bookkeeping.KEY,
    )


def _graph(document: Document) -> dict[str, Any]:
    nodes = [
        {"nodeID": str(index + 1), "text": document.unit_text(index), "type": "I"}
        for index in range(len(document.units))
    ]
    edges: list[dict[str, Any]] = []
    for link in document.links or ():
        node_id = str(len(nodes) + 1)
        kind, text = _SCHEMES.get(link.type or "", ("RA", to_tool_label(link.type)))
        nodes.append({"nodeID": node_id, "text": text, "type": kind})
        for origin, target in ((str(link.tail + 1), node_id), (node_id, str(link.head + 1))):
            edges.append(
                {"edgeID": str(len(edges) + 1), "fromID": origin, "toID": target, "formEdgeID": None}
            )
    return {"nodes": nodes, "edges": edges, "locutions": [], bookkeeping.KEY: jsonl.to_dict(document)}


def _place(texts: Mapping[str, str], written: Document) -> tuple[Document, list[str]]:
    """The nodes as units of the written text, or of a new text if any was changed or added."""
    known = {str(index + 1): index for index in range(len(written.units))}
    order = sorted(texts, key=lambda key: known.get(key, len(known)))
    units = [written.units[known[key]] if key in known else Unit(0, 0) for key in order]
    text = written.text
    if not all(key in known and texts[key] == written.unit_text(known[key]) for key in order):
        text, spans = join_units(texts[key] for key in order)
        units = [Unit(*span, unit.type, unit.main) for unit, span in zip(units, spans, strict=True)]
    return Document(written.id, text, tuple(units)), order


def _links(
    graph: Mapping[str, Any], nodes: Mapping[str, Any], order: list[str], ours: bool, left_out: Counter[str]
) -> tuple[Link, ...]:
    indices = {key: index for index, key in enumerate(order)}
    tails, heads = defaultdict(list), defaultdict(list)
    for edge in objects(graph, "edges"):
        origin, target = name(edge, "fromID") or "", name(edge, "toID") or ""
        for end in (origin, target):
            if end not in nodes:
                raise InputError(
                    f"an edge points at {end!r}, which is no node.\nAdd the node or remove the edge."
                )
        if origin in indices:
            tails[target].append(indices[origin])
        if target in indices:
            heads[origin].append(indices[target])
    limits.check_size(links=sum(len(tails[key]) * len(heads[key]) for key in nodes))
    links: dict[tuple[int, int], Link] = {}
    for key, node in nodes.items():
        if key in indices:
            continue
        link_type = _LINK_TYPES.get(node["type"])
        if link_type is None or not (tails[key] and heads[key]):
            left_out["AIF nodes that join no two statements"] += 1
            continue
        if ours and link_type == "support" and node.get("text") != _SCHEMES["support"][1]:
            link_type = from_tool_label(optional(node, "text", str))
        for head, tail in product(heads[key], tails[key]):
            if head == tail or (head, tail) in links:
                left_out["repeated links"] += 1
            else:
                links[head, tail] = Link(head, tail, link_type)
    return tuple(links.values())
