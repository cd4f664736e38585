"""one_pass against the papers' layouts and the bare encoder, with one encoder, one text and one thread count.

    python benchmarks/speed.py cdcp [--documents 30] [--encoder NAME --layers N]

Times are CPU seconds of this process, or with a GPU, wall seconds. Nothing is frozen or cached.
"""

import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

import torch

from datamodules import Document
from datamodules.batching.batch import collate
from datamodules.batching.sampler import TrainingBatches
from datamodules.corpora import open_corpus
from datamodules.formats import write_documents
from datamodules.sentences import with_sentences
from lightning_modules.model import ArgumentModel
from lightning_modules.parser import Parser
from lightning_modules.settings import ModelSettings

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
BATCH_TOKENS = 640


def timed(action: Callable[..., object], *args: object) -> float:
    def now() -> float:
        if DEVICE.type == "cpu":
            return time.process_time()
        torch.cuda.synchronize()
        return time.perf_counter()

    started = now()
    action(*args)
    return now() - started


def epoch(model: ArgumentModel, documents: list[Document]) -> None:
    model.train()
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=0, fused=True)
    examples = [example for document in documents for example in model.layout.training_examples(document)]
    for indices in TrainingBatches([example.tokens for example in examples], BATCH_TOKENS, None, seed=1):
        batch = collate([examples[index] for index in indices], model.layout.tokenizer, model.scheme).to(
            DEVICE
        )
        sum(total for total, _ in model.losses(model(batch), batch).values()).backward()
        optimizer.step()
        optimizer.zero_grad()


def against_the_bare_encoder(model: ArgumentModel, documents: list[Document]) -> None:
    texts = [document.text for document in documents]
    split = [with_sentences(Document(str(number), text)) for number, text in enumerate(texts)]
    blocks = [block for _, batch in model.batches(split) for block in batch.blocks]

    @torch.inference_mode()
    def bare() -> None:
        for ids, mask, _, _ in blocks:
            model.encoder.network(input_ids=ids, attention_mask=mask)

    with tempfile.TemporaryDirectory() as folder:

        def whole() -> None:
            write_documents(Parser(model).stream(texts), "jsonl", Path(folder, "out.jsonl"))

        # In turns, and the least of each, since other work can only add time.
        encoder, everything = map(min, zip(*((timed(bare), timed(whole)) for _ in range(3)), strict=True))
    print(f"\nText to file {everything:.2f} s; bare encoder {encoder:.2f} s; ×{everything / encoder:.2f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--documents", type=int, default=30, help="spread evenly over the training split")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--layers", type=int, default=4)
    parser.add_argument("--against", nargs="+", metavar="LAYOUT", help="by default, the corpus's paper's")
    args = parser.parse_args()
    corpus = open_corpus(args.corpus)
    everything = sorted(corpus.documents("train"), key=lambda document: len(document.units))
    documents = [
        everything[(2 * n + 1) * len(everything) // (2 * args.documents)] for n in range(args.documents)
    ]
    is_tree = corpus.scheme.structure == "tree"
    theirs = args.against or (["marked_pair"] if is_tree else ["window", "pair"])

    print("| Layout | Training epoch, s | Prediction, s |\n|---|---|---|")
    models, first = {}, None
    for layout in ("one_pass", *theirs):
        window = None if "pair" in layout else 20
        heads = None if is_tree else {"relation": 1.0}
        settings = ModelSettings(
            args.encoder, args.layers, heads, layout=layout, window=window, cues=not is_tree
        )
        model = models[layout] = ArgumentModel(settings, corpus.scheme).to(DEVICE)
        model.layout.fit(documents)
        epoch(model, documents[:1])  # to warm up
        seconds = timed(epoch, model, documents), timed(model.eval().predict, documents)
        first = first or seconds
        cells = (f"{value:.1f} (×{value / ours:.1f})" for value, ours in zip(seconds, first, strict=True))
        print(f"| `{layout}` | {' | '.join(cells)} |", flush=True)
    against_the_bare_encoder(
        models["one_pass"], everything[:: max(len(everything) // (3 * args.documents), 1)]
    )


if __name__ == "__main__":
    main()
