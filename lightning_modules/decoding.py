"""From scored candidate links to a valid tree, forest or graph. Pure functions, no torch."""

import heapq
from collections.abc import Iterable, Sequence

from datamodules.document import Document, Link
from datamodules.scheme import Scheme

Arc = tuple[int, int, float]  # head, tail, score
# A heap entry: cost before the heap's offset, the arc's index, and the node that it comes from.
_Entry = tuple[float, int, int]


def decode_links(
    document: Document, scheme: Scheme, candidates: Iterable[tuple[Link, float]]
) -> tuple[Link, ...]:
    """The candidates with the highest total margin that together obey the scheme.

    A margin above 0 favours the link over leaving its tail unattached.
    """
    broken = scheme.link_rule(document)
    allowed: dict[tuple[int, int], tuple[Link, float]] = {}
    for link, margin in candidates:
        pair = (link.head, link.tail)
        wanted = margin > 0 or scheme.structure == "tree"
        if wanted and not broken(*pair) and (pair not in allowed or margin > allowed[pair][1]):
            allowed[pair] = (link, margin)
    pairs = list(allowed)
    if scheme.structure != "graph":
        arcs = [(head, tail, margin) for (head, tail), (_, margin) in allowed.items()]
        parents = best_parents(len(document.units), arcs, one_root=scheme.structure == "tree")
        pairs = [(head, tail) for tail, head in enumerate(parents) if head is not None]
    return tuple(allowed[pair][0] for pair in sorted(pairs, key=lambda pair: (pair[1], pair[0])))


def best_parents(units: int, arcs: Sequence[Arc], one_root: bool) -> list[int | None]:
    """Each unit's parent in the best forest; None for a root, which scores 0.

    With `one_root` the forest has as few roots as the arcs allow. The libraries at hand take a dense
    table or quadratic time; this is Tarjan's sparse form of Chu-Liu-Edmonds, for a band of arcs.
    """
    # A root costs more than any choice of arcs can gain, so no tree has a root to spare.
    root_cost = 2 * units * max((abs(arc[2]) for arc in arcs), default=0.0) + 1 if one_root else 0.0
    edges = [(units, tail, root_cost) for tail in range(units)]
    edges += [(head, tail, -score) for head, tail, score in arcs]
    chosen, merged_into = _contract(units, edges)

    # Undo the contractions, outermost first: the edge into a cycle displaces one edge of each
    # cycle on the way down to its tail.
    parents: list[int | None] = [None] * units
    displaced = set()
    for node in sorted(chosen, reverse=True):
        if node in displaced:
            continue
        head, tail, _ = edges[chosen[node]]
        parents[tail] = None if head == units else head
        while tail != node:
            displaced.add(tail)
            tail = merged_into[tail]
    return parents


def _contract(units: int, edges: Sequence[Arc]) -> tuple[dict[int, int], dict[int, int]]:
    """Give each node its cheapest incoming edge, and merge each cycle into a new node.

    Returns the edge chosen per node, and the node that each was merged into. Node `units` is the root.
    """
    heaps: list[list[_Entry]] = [[] for _ in range(units + 1)]
    for index, (head, tail, cost) in enumerate(edges):
        heaps[tail].append((cost, index, head))
    for heap in heaps:
        heapq.heapify(heap)
    offsets = [0.0] * (units + 1)
    outermost = list(range(units + 1))
    chosen: dict[int, int] = {}
    merged_into: dict[int, int] = {}

    def find(node: int) -> int:
        while outermost[node] != node:
            outermost[node] = node = outermost[outermost[node]]
        return node

    attached = {units}
    for unit in range(units):
        node = find(unit)
        path: dict[int, None] = {}  # an ordered set
        while node not in attached:
            cost, index, head = heapq.heappop(heaps[node])
            source = find(head)
            if source == node:
                continue
            chosen[node], offsets[node], path[node] = index, -cost, None
            node = source
            if source in path:
                cycle = [path.popitem()[0]]
                while cycle[-1] != source:
                    cycle.append(path.popitem()[0])
                node = len(heaps)
                _merge_heaps(heaps, offsets, cycle)
                outermost.append(node)
                for member in cycle:
                    outermost[member] = merged_into[member] = node
        attached.update(path)
    return chosen, merged_into


def _merge_heaps(heaps: list[list[_Entry]], offsets: list[float], members: Sequence[int]) -> None:
    """Append one heap with the entries of all `members`, moving the smaller ones into the largest."""
    largest = max(members, key=lambda member: len(heaps[member]))
    for member in members:
        if member != largest:
            for cost, index, head in heaps[member]:
                heapq.heappush(heaps[largest], (cost + offsets[member] - offsets[largest], index, head))
            heaps[member] = []
    heaps.append(heaps[largest])
    offsets.append(offsets[largest])
