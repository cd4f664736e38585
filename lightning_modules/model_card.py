"""The README.md of a saved model."""

from collections.abc import Mapping
from typing import Any

from datamodules.corpora.base import Corpus

CARD = """\
---
library_name: argweave
tags: [argument-mining]
---

# argweave model for {corpus}

It finds the argument structure of a text.

```python
from lightning_modules import Parser
documents = Parser.load("path/to/this/folder").parse(["Tests are slow. Cache them."])
```

| | |
|---|---|
| System | {system} |
| Unit types | {unit_types} |
| Link types | {link_types} |
| Structure | {structure} |

## Data and licence

- Trained on {documents} documents of `{corpus}`.
- Labels: {credit}
- Licence of the data: {licence}

The terms of the data and of the encoder may also bind this model; read both before you share it.

## Scores

One run, seed {seed}, with units given. Expect lower scores on another kind of text.

| Score | Value |
|---|---|
{scores}
"""


def model_card(config: Mapping[str, Any], corpus: Corpus, documents: int, scores: Mapping[str, float]) -> str:
    model, scheme = config["model"], corpus.scheme
    heads = ", ".join(model["heads"] or ())
    system = f"`{model['encoder']}` in the {model['layout']} layout; heads: {heads}"
    if config["baseline"]:
        system = f"the {config['baseline']} baseline"
    return CARD.format(
        corpus=corpus.name,
        system=system + ("; scored with head units given" if model["heads_given"] else ""),
        unit_types=_labels(scheme.unit_types),
        link_types=_labels(scheme.link_types),
        structure=scheme.structure,
        documents=documents,
        credit=corpus.credit,
        licence=corpus.licence,
        seed=config["seed_everything"],
        scores="\n".join(f"| {_labels((key,))} | {value:.4f} |" for key, value in scores.items()),
    )


def _labels(labels: tuple[str, ...]) -> str:
    """As code, so that a user's label is not read as Markdown."""
    cells = (" ".join(label.replace("`", "'").replace("|", "\\|").split()) for label in labels)
    return ", ".join(f"`{cell}`" for cell in cells) or "none"
