"""The papers' figures, to stand beside ours."""

from collections.abc import Iterator, Sequence

from lightning_modules.reporting.records import Record

# Hua & Wang, Tables 2 and 3: RoBERTa-base, a window of 20, the mean of five seeds, the paper's scoring.
RELATION_CORPORA = ("ampere", "essays", "abstrct", "echr", "cdcp")
HUA_WANG = {
    "linear SVM, heads given": (0.2482, 0.2869, 0.3360, 0.2118, 0.2901),
    "RBF SVM, heads given": (0.2638, 0.3168, 0.3265, 0.2136, 0.3034),
    "SEQPAIR, heads given": (0.2340, 0.3837, 0.6696, 0.1376, 0.3523),
    "end to end": (0.7434, 0.6768, 0.6373, 0.6135, 0.6313),
    "heads given": (0.7764, 0.7130, 0.6362, 0.7082, 0.7037),
    "best transfer, heads given": (0.7952, 0.7490, 0.6448, 0.7650, 0.7593),
}
# Accuosto et al., Table 5: SciBERT. Direction is scored on their own pair files.
SCIARG_KEYS = (
    "test/direction/released_macro_f1",
    "test/relation_type/weighted_f1",
    "test/unit_type/weighted_f1",
    "test/main_unit/macro_f1",
)
ACCUOSTO = {
    "sciarg_cl": {
        "multi-task": (0.8262, 0.8216, 0.8259, 0.9243),
        "best of any setting": (0.8478, 0.8216, 0.8259, 0.9376),
    },
    "sciarg_bio": {
        "multi-task": (0.6929, 0.7394, 0.6951, 0.9249),
        "best of any setting": (0.7080, 0.7425, 0.6951, 0.9249),
        "frozen CL encoder": (0.7080, 0.7220, 0.6588, 0.8738),
        "frozen SciBERT": (0.5575, 0.6305, 0.5411, 0.8441),
    },
}


def published(corpus: str, records: Sequence[Record]) -> Iterator[tuple[str, dict[str, float]]]:
    """The rows that answer the same question as some of `records`."""

    def some(key: str, value: object) -> bool:
        return any(record.settings.get(key) == value for record in records)

    for name, scores in ACCUOSTO.get(corpus, {}).items():
        if "frozen" not in name or some("carry", "encoder"):
            yield f"Accuosto et al., {name}", dict(zip(SCIARG_KEYS, scores, strict=True))
    given = some("model.heads_given", True)
    wanted = (
        some("baseline", "svm_linear"),
        some("baseline", "svm_rbf"),
        some("model.layout", "pair") or (given and corpus == "abstrct"),  # its best there
        some("model.heads_given", False) or not given,
        given,
        given,
    )
    for (name, row), shown in zip(HUA_WANG.items(), wanted, strict=True):
        if shown and corpus in RELATION_CORPORA:
            yield (
                f"Hua and Wang, {name}",
                {"test/relation/paper_macro_f1": row[RELATION_CORPORA.index(corpus)]},
            )
