import random

import pytest

from datamodules.document import Document, Link, Unit


def _document(sentences, links=None, name="d", separator=" "):
    units, start = [], 0
    for sentence in sentences:
        units.append(Unit(start, start + len(sentence)))
        start += len(sentence) + len(separator)
    return Document(name, separator.join(sentences), units, links and [Link(*link) for link in links])


@pytest.fixture(scope="session")
def make_document():
    return _document


@pytest.fixture(scope="session")
def splits():
    """Train, validation and test. A claim, a reason, an objection and two asides stand in any order."""
    chance = random.Random(0)

    def argument(number):
        thing, other = chance.sample(["bridge", "school", "library", "harbour", "garden", "museum"], 2)
        roles = {
            "claim": f"We should build the {thing}.",
            "support": f"Because people want a {thing}.",
            "attack": f"However the {thing} costs money.",
            "aside": f"I saw a {other} yesterday.",
            "greeting": "Good morning.",
        }
        order = chance.sample(list(roles), len(roles))
        links = [(order.index("claim"), order.index(role), role) for role in ("support", "attack")]
        return _document([roles[role] for role in order], links, str(number))

    documents = [argument(number) for number in range(36)]
    return documents[:24], documents[24:30], documents[30:]
