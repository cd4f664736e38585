"""From several people's answers to labels. Unlike `analysis.consensus`, it never breaks a tie."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from datamodules.analysis.validation import Problem, problems
from datamodules.annotation.items import Answer, Item, with_answers
from datamodules.annotation.project import Project
from datamodules.document import Document
from datamodules.scheme import Scheme

Vote = TypeVar("Vote", bound=Hashable)

TIE = "the votes are tied"
_RULES = {
    "outgoing_links": "a unit may have only one outgoing link",
    "cycle": "links may not form a cycle",
    "roots": "a tree has only one unit with no link",
    "main_unit": "a document has exactly one main unit",
}


@dataclass(frozen=True)
class Outcome:
    settled: dict[Item, Answer]
    disputed: dict[Item, str]  # why it has no label

    def corpus(self, documents: Sequence[Document]) -> list[Document]:
        return [with_answers(documents[d], answers) for d, answers in by_document(self.settled).items()]


def count_votes(project: Project) -> Outcome:
    verdicts = {item: _verdict(given.values()) for item, given in project.answers().items()}
    settled = {item: verdict for item, verdict in verdicts.items() if verdict}
    disputed = {item: TIE for item in verdicts if item not in settled}
    # Each person's answers obey the scheme, but several people's together need not.
    for number, answers in by_document(settled).items():
        for units, rule in broken_rules(project.documents[number], answers, project.scheme):
            disputed |= {Item(number, unit): rule for unit in units}
    return Outcome({i: a for i, a in settled.items() if i not in disputed}, dict(sorted(disputed.items())))


def by_document(answers: Mapping[Item, Answer]) -> dict[int, dict[int, Answer]]:
    grouped: dict[int, dict[int, Answer]] = defaultdict(dict)
    for item, answer in answers.items():
        grouped[item.document][item.unit] = answer
    return grouped


def broken_rules(
    document: Document, answers: Mapping[int, Answer], scheme: Scheme
) -> list[tuple[list[int], str]]:
    """Each rule that the answers break, with the answered units that do it."""
    found = problems(with_answers(document, answers), scheme)
    # A main unit is missing only once all else is settled.
    found = [problem for problem in found if problem.units] or found
    return [
        (_culprits(problem, answers), _RULES.get(problem.rule) or problem.message.partition(", but ")[2])
        for problem in found
    ]


def _culprits(problem: Problem, answers: Mapping[int, Answer]) -> list[int]:
    if problem.rule == "outgoing_links":
        return [problem.units[0]]
    # A missing main unit names none. It is most likely a root.
    units = problem.units or [unit for unit, answer in answers.items() if not answer.links] or answers
    return [unit for unit in units if unit in answers]


def heads_of(answer: Answer) -> tuple[int, ...]:
    return tuple(head for head, _ in answer.links or ())


def _verdict(answers: Collection[Answer]) -> Answer | None:
    types, mains = _leaders(a.type for a in answers), _leaders(a.main for a in answers)
    heads = _leaders(map(heads_of, answers))
    # A link's type is a vote among those who drew it.
    links = _leaders(a.links for a in answers if heads_of(a) in heads)
    decided = len(types) == len(mains) == len(heads) == len(links) == 1
    return Answer(types[0], mains[0], links[0]) if decided else None


def _leaders(votes: Iterable[Vote]) -> list[Vote]:
    counts = Counter(votes)
    return [vote for vote, count in counts.items() if count == max(counts.values())]
