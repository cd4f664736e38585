"""Time and peak memory of `predict` and `convert` as the input grows tenfold.

python benchmarks/scaling.py --model_dir runs/sample-1
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from datamodules.corpora import open_corpus

# Timed from inside, after the imports, so that a fixed start-up does not hide the growth.
TIMED = """
import sys, time
from lightning_modules.run import main
if sys.argv[1] == "predict":
    from lightning_modules import Parser
    Parser.load(sys.argv[sys.argv.index("--model_dir") + 1]).parse(["Warm up. Then go."])
started = time.perf_counter()
status = main(sys.argv[1:])
print(time.perf_counter() - started)
sys.exit(status)
"""


def measure(arguments: list[str]) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen([sys.executable, "-c", TIMED, *arguments], stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(errors.read())
        return float(output.read()), usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def write_input(path: Path, documents: int, sentences: int) -> None:
    sample = open_corpus("sample").documents("train")
    pool = cycle(document.unit_text(index) for document in sample for index in range(len(document.units)))
    with path.open("w", encoding="utf-8") as file:
        for _ in range(documents):
            print(json.dumps({"text": " ".join(islice(pool, sentences))}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model_dir", required=True)
    parser.add_argument("--size", type=int, default=1000, help="documents, or sentences, in the small input")
    args = parser.parse_args()
    commands = {"predict": ["--model_dir", args.model_dir], "convert": ["--sentences"]}
    shapes = [(args.size, 5), (10 * args.size, 5), (1, args.size), (1, 10 * args.size)]
    print("| Command | Documents | Sentences each | Seconds | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        for command, options in commands.items():
            for documents, sentences in shapes:
                write_input(source, documents, sentences)
                seconds, megabytes = measure([command, str(source), *options, "--out", str(out)])
                row = f"| `{command}` | {documents:,} | {sentences:,} | {seconds:.1f} | {megabytes:.0f} |"
                print(row, flush=True)


if __name__ == "__main__":
    main()
