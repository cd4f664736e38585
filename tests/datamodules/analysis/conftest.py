import pytest

from datamodules.document import Document, Link, Unit


@pytest.fixture(scope="session")
def labelled():
    """Makes a document of one-letter units. `types` is a list or a count; a link is (tail, head[, type])."""

    def make(types, links=None, main=(), id="d", **meta):
        types = [None] * types if isinstance(types, int) else types
        units = [Unit(2 * at, 2 * at + 1, type, at in main) for at, type in enumerate(types)]
        made = None if links is None else [Link(head, tail, *rest) for tail, head, *rest in links]
        return Document(id, "x " * len(types), units, made, meta)

    return make
