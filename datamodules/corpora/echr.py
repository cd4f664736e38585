"""ECHR: judgments and decisions of the European Court of Human Rights."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from datamodules.corpora.download import Publication
from datamodules.corpora.gaps import NON_ARGUMENT, gaps, with_non_arguments
from datamodules.corpora.published import PublishedCorpus
from datamodules.document import Document, Link, Unit
from datamodules.scheme import Scheme
from datamodules.sentences import sentence_spans

CASES = {"train": slice(0, 27), "val": slice(27, 34), "test": slice(34, 42)}


class Echr(PublishedCorpus):
    name = "echr"
    scheme = Scheme("echr", ("conclusion", "premise", NON_ARGUMENT), ("support",))
    credit = "The ECHR corpus, labelled by Poudyal et al. (2020)"
    licence = "none stated"
    publication = Publication("the ECHR corpus", "echr", "http://www.di.uevora.pt/~pq/echr/")
    sizes: ClassVar[Mapping[str, int]] = {"train": 27, "val": 7, "test": 8}

    def __init__(self, annotated_only: bool = False, merge_repeats: bool = False) -> None:
        super().__init__()
        self.annotated_only = annotated_only
        self.merge_repeats = merge_repeats

    def _read(self, split: str, left_out: Counter[str]) -> list[Document]:
        file = self._file("ECHR_Corpus.json")
        with self._reading(file.label):
            documents = [self._law_section(case, left_out) for case in json.loads(file.text())[CASES[split]]]
        if self.annotated_only:
            return documents
        return [with_non_arguments(document, _gap_sentences(document)) for document in documents]

    def _law_section(self, case: dict[str, Any], left_out: Counter[str]) -> Document:
        text = case["text"]
        cut = max(text.find("AS TO THE LAW" if "AS TO THE LAW" in text else "THE LAW"), 0)
        clauses = [clause for clause in case["clauses"] if clause["start"] >= cut]
        left_out["clauses before the law section"] += len(case["clauses"]) - len(clauses)

        # A span that serves in several arguments is listed once for each, under different ids.
        spans: list[tuple[int, int]] = []
        latest: dict[tuple[int, int], int] = {}
        index_of = {}
        for clause in sorted(clauses, key=lambda clause: clause["start"]):
            span = (clause["start"] - cut, clause["end"] - cut)
            if self.merge_repeats and span in latest:
                left_out["repeated clauses"] += 1
            else:
                latest[span] = len(spans)
                spans.append(span)
            index_of[clause["_id"]] = latest[span]

        pairs = _pairs(case["arguments"], index_of, left_out)
        # The corpus has no unit types, so they follow from the links. A unit with both roles is a conclusion.
        types = {tail: "premise" for _, tail in pairs} | {head: "conclusion" for head, _ in pairs}
        return Document(
            case["name"].removesuffix(".txt"),
            text[cut:],
            tuple(Unit(*span, types.get(index, NON_ARGUMENT)) for index, span in enumerate(spans)),
            tuple(Link(head, tail, "support") for head, tail in pairs),
        )


def _pairs(
    arguments: list[dict[str, Any]], index_of: Mapping[str, int], left_out: Counter[str]
) -> list[tuple[int, int]]:
    """Each (conclusion, premise) whose clauses were both kept."""
    listed = [(argument["conclusion"], premise) for argument in arguments for premise in argument["premises"]]
    kept = [
        (index_of[head], index_of[tail]) for head, tail in listed if head in index_of and tail in index_of
    ]
    left_out["links before the law section"] += len(listed) - len(kept)
    left_out["repeated links"] += len(kept) - len(set(kept))
    return sorted(set(kept))


def _gap_sentences(document: Document) -> Iterator[tuple[int, int]]:
    for gap_start, gap_end in gaps(document):
        for start, end in sentence_spans(document.text[gap_start:gap_end]):
            yield gap_start + start, gap_start + end
