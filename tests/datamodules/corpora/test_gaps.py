from hypothesis import given, settings
from hypothesis import strategies as st

from datamodules.corpora.gaps import gaps, with_non_arguments
from datamodules.document import Document, Link, Unit

SIZE = 20
SPANS = st.lists(st.lists(st.integers(0, SIZE), min_size=2, max_size=2).map(sorted), max_size=6).map(sorted)


@settings(derandomize=True, deadline=None)
@given(SPANS)
def test_gaps_cover_each_free_character_once_and_links_keep_their_units(spans):
    units = tuple(Unit(start, end, str(index)) for index, (start, end) in enumerate(spans))
    document = Document("d", "x" * SIZE, units, tuple(Link(at - 1, at) for at in range(1, len(units))))
    free = [at for at in range(SIZE) if not any(start <= at < end for start, end in spans)]
    assert [at for start, end in gaps(document) for at in range(start, end)] == free

    filled = with_non_arguments(document, gaps(document))
    joined = [(filled.units[link.head], filled.units[link.tail]) for link in filled.links]
    assert joined == [(units[link.head], units[link.tail]) for link in document.links]
