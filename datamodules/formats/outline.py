"""A document's structure as indented lines, for a terminal or a log."""

from collections import defaultdict

from datamodules.document import Document, Link

DEEPEST = 12  # further levels are not indented further


def outline(document: Document) -> list[str]:
    """Each unit under its head. One with several heads stands under each, its own tails under the first."""
    incoming: dict[int, list[Link]] = defaultdict(list)
    for link in document.links or ():
        incoming[link.head].append(link)
    tails = {link.tail for link in document.links or ()}
    lines, shown = [], set()
    # Roots first; what is then left lies on a cycle.
    for top in sorted(range(len(document.units)), key=lambda unit: unit in tails):
        stack = [] if top in shown else [(top, 0, "")]
        while stack:
            index, depth, relation = stack.pop()
            unit = document.units[index]
            labels = ", ".join(filter(None, (unit.type, "main" if unit.main else None, unit.relation)))
            branch = f"{'   ' * (min(depth, DEEPEST) - 1)}└─ {relation}: " if depth else ""
            text = " ".join(document.unit_text(index).split())
            lines.append(f"{branch}[{index}] {f'({labels}) ' if labels else ''}{text}")
            if index not in shown:
                shown.add(index)
                links = sorted(incoming[index], key=lambda link: -link.tail)
                stack += [(link.tail, depth + 1, link.type or "link") for link in links]
    return lines
