"""Prediction on all ranks of a job."""

from collections.abc import Iterable, Iterator
from itertools import islice

from datamodules import ranks
from datamodules.document import Document
from lightning_modules.parser import Parser, groups


def predict_together(parser: Parser, documents: Iterable[Document]) -> Iterator[Document]:
    """The first rank reads, deals out the groups that one process would form, and yields in input order.

    The other ranks' `documents` are ignored. They yield nothing, but must be iterated all the same.
    """
    count, waiting = ranks.world_size(), groups(documents if ranks.rank() == 0 else ())
    while True:
        turn = list(islice(waiting, count))
        # An empty group says that this rank rests for a turn, and None that all is done.
        group = ranks.scattered([*turn, *[[]] * (count - len(turn))] if turn else [None] * count)
        if group is None:
            return
        for predictions in ranks.gathered(parser.parse(group)):
            yield from predictions if ranks.rank() == 0 else ()
