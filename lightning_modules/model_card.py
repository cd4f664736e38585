"""The README.md of a saved model."""

from collections.abc import Mapping, Sequence
from typing import Any

from datamodules.corpora.base import Corpus
from lightning_modules.baselines import Baseline
from lightning_modules.pretraining import PretrainingModel
from lightning_modules.saved_model import System

CARD = """\
---
library_name: argweave
tags: [argument-mining]
---

# argweave model for {corpus}

{use}

| | |
|---|---|
{table}

## Data and licence

{data}

The terms of the data and of the encoder may also bind this model; read both before you share it.

## Scores

One run, seed {seed}, with units given. Expect lower scores on another kind of text.

| Score | Value |
|---|---|
{scores}
"""
USE = """\
It finds the argument structure of a text.

```python
from lightning_modules import Parser
documents = Parser.load("path/to/this/folder").parse(["Tests are slow. Cache them."])
```"""
PRETRAINED_USE = (
    "It is an encoder adapted to unlabelled text. Train it further with `argweave fit --model_dir`."
)


def model_card(
    config: Mapping[str, Any],
    system: System,
    corpora: Sequence[tuple[Corpus, int]],
    metrics: Mapping[str, float],
) -> str:
    """`corpora` come with their number of training documents."""
    model = config["model"]
    if isinstance(system, Baseline):
        name = f"the {config['baseline']} baseline"
    else:
        name = f"`{model['encoder']}` in the {model['layout']} layout; heads: {', '.join(system.weights)}"
    rows = [("System", name + ("; scored with head units given" if model["heads_given"] else ""))]
    pretrained = isinstance(system, PretrainingModel)
    for scheme in () if pretrained else {c.scheme.name: c.scheme for c, _ in corpora}.values():
        rows += [("Unit types", _labels(scheme.unit_types)), ("Link types", _labels(scheme.link_types))]
        rows.append(("Structure", scheme.structure))
    data = []
    for corpus, documents in corpora:
        data.append(f"- Trained on {documents} documents of `{corpus.name}`.")
        data += [] if pretrained else [f"- Labels: {corpus.credit}"]
        data.append(f"- Licence of the data: {corpus.licence}")
    if config["model_dir"]:
        data.append("- It started from another saved model, whose card names further data.")
    scores = {key: value for key, value in metrics.items() if key.startswith(("val/", "test/"))}
    return CARD.format(
        corpus=" and ".join(corpus.name for corpus, _ in corpora),
        use=PRETRAINED_USE if pretrained else USE,
        table="\n".join(f"| {key} | {value} |" for key, value in rows),
        data="\n".join(data),
        seed=config["seed_everything"],
        scores="\n".join(f"| {_labels((key,))} | {value:.4f} |" for key, value in scores.items()),
    )


def _labels(labels: tuple[str, ...]) -> str:
    """As code, so that a user's label is not read as Markdown."""
    cells = (" ".join(label.replace("`", "'").replace("|", "\\|").split()) for label in labels)
    return ", ".join(f"`{cell}`" for cell in cells) or "none"
