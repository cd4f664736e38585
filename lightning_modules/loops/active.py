"""Simulated active learning: the corpus's own labels answer."""

import json
import logging
import shutil
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from callbacks.acquisition import make_strategy
from datamodules import ranks
from datamodules.atomic import replacing, write_text
from datamodules.errors import InputError
from datamodules.pool import labelled_pool, revealed
from lightning_modules.carrying import check_encoder
from lightning_modules.cli import RunCLI
from lightning_modules.frozen_layers import shared_cache
from lightning_modules.loops.active_plan import ActivePlan
from lightning_modules.loops.assembly import (
    open_parts,
    pretrains,
    rehearse,
    require_pair_heads,
    starved_by_pairs,
)
from lightning_modules.loops.learner import ask, learn
from lightning_modules.run_folder import RunFolder

log = logging.getLogger(__name__)

ROUNDS_VERSION = 1
Round = dict[str, Any]
# A finished run can be given more rounds, or other rules for stopping.
FREE = ("active.rounds", "active.target", "active.patience", "active.min_gain")


class Simulation:
    """A round's picks are stored before it trains, and all else follows from them, so it can be resumed."""

    def __init__(self, cli: RunCLI, out: Path) -> None:
        self.cli, self.config, self.folder = cli, cli.values(), RunFolder(out)
        self.plan: ActivePlan = cli.plan()
        self.strategy = make_strategy(self.plan.strategy, self.plan.options)
        self._check_settings()

    def run(self) -> list[Round]:
        with ranks.first_goes_first():
            self._open_pool()
        whole = self.config | {"active": asdict(self.plan)}
        ranks.from_first(lambda: self.folder.check_same(whole, FREE))
        with self.folder.claimed(whole, resuming=True), shared_cache():
            rounds = [self._round(0, [])] if self.config["model_dir"] else []
            items: list[int] = []
            while not (reason := self._reason_to_stop(rounds)):
                number = rounds[-1]["round"] + 1 if rounds else 1
                items += self._picks(number, self._path(number - 1) if rounds else None)
                rounds.append(self._round(number, items))
                ranks.from_first(lambda: self._record(rounds))
            log.info("stopped after round %d: %s", rounds[-1]["round"], reason)
            ranks.from_first(lambda: self._finish(rounds))
        return rounds

    def _check_settings(self) -> None:
        data = self.config["data"]
        alone = self.config["baseline"] or self.config["joint"]["corpora"] or pretrains(self.config)
        if alone or data["train_size"] is not None or (data["folds"] and data["fold"] is None):
            raise InputError(
                "each round trains one supervised model on what has been picked.\n"
                "Drop baseline, joint.corpora, pre-training heads, data.train_size and data.folds."
            )
        if self.config["trainer"]["limit_val_batches"] == 0:
            raise InputError("each round needs its validation score.\nDrop trainer.limit_val_batches.")
        if self.cli.source:
            check_encoder(self.cli.source, self.config["model"], self.config["model_dir"])

    def _open_pool(self) -> None:
        (part,) = open_parts(self.config).values()
        unit = self.plan.unit or ("units" if starved_by_pairs(part) else "pairs")
        self.plan = replace(self.plan, unit=unit)
        if unit == "pairs":
            require_pair_heads(part, "active.unit")
        elif part.settings.heads_given:
            raise InputError("with heads given, the pool is made of pairs.\nSet --active.unit pairs.")
        rehearse(self.config, self.config["model_dir"])
        self.gold = part.data.documents("train")
        self.pool = labelled_pool(self.gold, unit, part.settings.window, part.settings.heads_given)
        if not len(self.pool):
            raise InputError(f"the training split has no {self.plan.unit}.\nChoose another --active.unit.")

    def _path(self, number: int) -> Path:
        return self.folder.path / "rounds" / str(number)

    def _reason_to_stop(self, rounds: list[Round]) -> str | None:
        number = rounds[-1]["round"] if rounds else 0
        if ranks.from_first(self._picks_file(number + 1).exists):
            return None  # picked under the rules of an earlier command
        scores = [row["scores"]["val/score"] for row in rounds if row["round"]]
        return self.plan.reason_to_stop(scores, int(self.pool.open.sum()))

    def _picks_file(self, number: int) -> Path:
        return self.folder.path / "rounds" / f"{number}.picks.json"

    def _picks(self, number: int, latest: Path | None) -> list[int]:
        file = self._picks_file(number)
        if not ranks.from_first(file.exists):
            picked = ask(self.cli, self.pool, self.strategy, self.plan.budget, number, latest)
            text = json.dumps({"version": ROUNDS_VERSION, "items": picked, "asked": self._described(picked)})
            ranks.from_first(lambda: write_text(file, text + "\n"))
        stored = ranks.from_first(lambda: json.loads(file.read_bytes()))
        items = stored["items"]
        if max(items) >= len(self.pool) or stored["asked"] != self._described(items):
            raise InputError(f"{file} was picked from other documents.\nRestore them, or choose a new --out.")
        if latest:
            # Ten rounds of a large encoder would fill a disk.
            ranks.from_first(lambda: shutil.rmtree(RunFolder(latest).model, ignore_errors=True))
        self.pool.take(items)
        return items

    def _described(self, items: list[int]) -> list[dict[str, Any]]:
        return [
            {"id": self.gold[index].id, "units": sorted(asked.units), "pairs": sorted(map(list, asked.pairs))}
            for index, asked in self.pool.questions(items).items()
        ]

    def _round(self, number: int, items: list[int]) -> Round:
        log.info(
            "\n== round %d: %d %s, %d words read", number, len(items), self.plan.unit, self.pool.words_read
        )
        answered = revealed(self.gold, self.pool, items)
        metrics = learn(self.cli, self.config, answered, self._path(number)).metrics
        return {
            "round": number,
            "labels": len(items),
            "links": sum(len(document.links or ()) for document in answered),
            "documents": len(answered),
            "words": self.pool.words_read,
            "scores": {key: value for key, value in metrics.items() if key.startswith(("val/", "test/"))},
        }

    def _record(self, rounds: list[Round]) -> None:
        curve = self.folder.path / "curve.json"
        if curve.exists() and len(json.loads(curve.read_bytes())["rounds"]) >= len(rounds):
            return
        self.folder.metrics.unlink(missing_ok=True)
        for events in self.folder.path.glob("events.out.tfevents.*"):
            events.unlink()
        with SummaryWriter(str(self.folder.path)) as writer:
            for row in rounds:
                writer.add_scalar(f"by_{self.plan.unit}/words", row["words"], row["labels"])
                for key, value in row["scores"].items():
                    writer.add_scalar(f"by_{self.plan.unit}/{key}", value, row["labels"])
                    writer.add_scalar(f"by_words/{key}", value, row["words"])
        content = {"version": ROUNDS_VERSION, "unit": self.plan.unit, "rounds": rounds}
        write_text(curve, json.dumps(content, indent=2) + "\n")

    def _finish(self, rounds: list[Round]) -> None:
        """The folder becomes a run folder with the last round's model."""
        if self.folder.metrics.exists():
            return
        last = RunFolder(self._path(rounds[-1]["round"]))
        with replacing(self.folder.model, durable=True) as new:
            shutil.copytree(last.model, new)
        if last.predictions.exists():
            with replacing(self.folder.predictions, durable=True) as new:
                shutil.copyfile(last.predictions, new)
        spent = {
            f"active/{key}": rounds[-1][key] for key in ("round", "labels", "links", "documents", "words")
        }
        self.folder.write_results(last.read_metrics() | spent, [])
