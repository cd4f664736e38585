import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC, LinearSVC

from lightning_modules.baselines import machines


@pytest.mark.parametrize(
    ("train", "reference"),
    [
        (machines.linear_machines, LinearSVC(class_weight="balanced", dual=False)),
        (machines.rbf_machines, SVC(class_weight="balanced", gamma=1)),
    ],
)
def test_margins_equal_scikit_learns(train, reference, monkeypatch):
    monkeypatch.setattr(machines, "KERNEL_ROWS", 7)
    random = np.random.default_rng(0)
    pairs, unseen = random.normal(scale=0.5, size=(2, 60, 5))
    labels = random.choice(3, size=60, p=[0.6, 0.3, 0.1])
    trained = dict(train(csr_array(pairs), labels))
    assert list(trained) == [0.1, 0.5, 1, 10]
    for c, machine in trained.items():
        margins = machine.margins(csr_array(unseen))
        reference.set_params(C=c)
        assert margins[:, 0] == pytest.approx(
            reference.fit(pairs, labels > 0).decision_function(unseen), abs=0.01
        )
        second_type = reference.fit(pairs[labels > 0], labels[labels > 0] == 2).decision_function(unseen)
        assert margins[:, 2] == pytest.approx(second_type, abs=0.01)


def test_the_only_type_seen_always_wins():
    pairs = csr_array(np.eye(4))
    _, machine = next(machines.linear_machines(pairs, np.array([0, 0, 2, 2])))
    assert machine.margins(pairs)[:, 1:].argmax(axis=1).tolist() == [1] * 4
