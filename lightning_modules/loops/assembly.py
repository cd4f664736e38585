"""From a run's config to its model and its data."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

from datamodules.batching.loaders import BatchedDataModule
from datamodules.datamodule import CorpusDataModule
from datamodules.errors import InputError, unknown_name
from datamodules.joint import JointDataModule
from datamodules.pretraining.datamodule import PretrainingDataModule
from datamodules.scheme import Scheme
from lightning_modules import saved_model
from lightning_modules.baselines import BASELINES
from lightning_modules.carrying import carry, check_encoder
from lightning_modules.encoder_loading import rehearse_encoder
from lightning_modules.heads import HEADS, head_weights
from lightning_modules.heads.pretraining import PRETRAINING_HEADS, pretraining_weights
from lightning_modules.joint import JointModel
from lightning_modules.model import ArgumentModel, layout_of
from lightning_modules.module import EncoderModule
from lightning_modules.pretraining import PretrainingModel
from lightning_modules.run_folder import Config
from lightning_modules.settings import ModelSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Part:
    """One corpus of a run."""

    settings: ModelSettings
    data: CorpusDataModule


def pretrains(config: Config) -> bool:
    return any(
        weight for name, weight in (config["model"]["heads"] or {}).items() if name in PRETRAINING_HEADS
    )


def as_pretraining(config: Config) -> Config:
    heads = pretraining_weights(ModelSettings(**config["model"]))
    return config | {"model": config["model"] | {"heads": heads, "auxiliary_heads": []}}


def open_parts(config: Config) -> dict[str, Part]:
    """The run's corpora by name, read and checked against the settings. It loads no encoder."""
    settings = ModelSettings(**config["model"])
    layout_of(settings)
    if config["baseline"] not in (None, *BASELINES):
        raise unknown_name("baseline", config["baseline"], BASELINES)
    further = config["joint"]["corpora"]
    if config["baseline"] and (further or config["model_dir"] or pretrains(config)):
        raise InputError(
            "a baseline is trained from nothing, on one labelled corpus.\nDrop one or the other."
        )
    if pretrains(config):
        return {config["data"]["corpus"]: _text_part(config, settings)}
    if not config["joint"]["temperature"] > 0:
        raise InputError(f"joint.temperature is {config['joint']['temperature']}.\nSet it above 0.")

    parts = {config["data"]["corpus"]: Part(settings, CorpusDataModule(**config["data"]))}
    batching = {key: config["data"][key] for key in ("batch_tokens", "batch_size")}
    for corpus in further:
        if corpus["name"] in parts:
            raise InputError(f"two corpora are named {corpus['name']}.\nDrop one, or give it a `name`.")
        data = CorpusDataModule(**corpus["data"] | batching)
        if data.corpus.name == "custom":
            data.corpus.scheme = replace(data.corpus.scheme, name=corpus["name"])
        parts[corpus["name"]] = Part(replace(settings, **corpus["model"]), data)
    for part in parts.values():
        part.data.take_subset(settings.window, settings.heads_given, config["seed_everything"])
        for split in ("train", "val", "test"):
            part.data.documents(split)
        if not config["baseline"]:
            head_weights(part.settings, part.data.corpus.scheme)
            if part.data.train_size is not None and part.data.size_unit == "pairs":
                require_pair_heads(part, "data.size_unit")
    return parts


def starved_by_pairs(part: Part) -> list[str]:
    """The heads that have a say in val/score, and learn nothing from a labelled pair."""
    heads = head_weights(part.settings, part.data.corpus.scheme)
    return [name for name in part.settings.deciding(heads) if not HEADS[name].reads_pairs]


def require_pair_heads(part: Part, key: str) -> None:
    if starved := starved_by_pairs(part):
        raise InputError(
            f"a labelled pair teaches nothing to {', '.join(starved)}.\n"
            f"Set --{key} units, or switch those heads off."
        )


def rehearse(config: Config, model_dir: str | None) -> None:
    """Refuse an encoder that a run would fail on. `model_dir` is the saved model that it comes from."""
    if not config["baseline"]:
        rehearse_encoder(
            ModelSettings(**config["model"]), saved_model.find(model_dir)[0] if model_dir else None
        )


def assemble(config: Config, parts: dict[str, Part]) -> tuple[EncoderModule, BatchedDataModule]:
    seed, source, saved = config["seed_everything"], config["model_dir"], None
    if source:
        check_encoder(saved_model.source_settings(source), config["model"], source)
        saved = saved_model.find(source)[0]
    model, data = (_pretraining if pretrains(config) else _supervised)(config, parts, saved, seed)
    if source:
        log.info("starting from %s", source)
        start = saved_model.load(source).system
        assert isinstance(start, EncoderModule)
        carry(start, model, with_heads=config["carry"] == "all")
    elif isinstance(model, PretrainingModel):
        model.load_published_head()
    log.info("frozen: %s", model.encoder.frozen_parts())
    return model, data


def _text_part(config: Config, settings: ModelSettings) -> Part:
    if config["joint"]["corpora"] or any(settings.heads.get(name) for name in HEADS if settings.heads):
        raise InputError(
            "pre-training heads train apart from task heads, and on one corpus.\n"
            "Use `pretrain`, or make it a stage of `transfer`."
        )
    pretraining_weights(settings)
    values = dict(config["data"])
    if values["train_size"] is not None:
        raise InputError("data.train_size counts labels, and pre-training reads none.\nDrop it.")
    if values["corpus"] == "custom":
        values["options"] = (values["options"] or {}) | {"text_only": True}
    data = CorpusDataModule(**values)
    data.documents("train"), data.documents("val")
    return Part(settings, data)


def _pretraining(
    config: Config, parts: dict[str, Part], saved: Path | None, seed: int
) -> tuple[EncoderModule, BatchedDataModule]:
    (part,) = parts.values()
    model = PretrainingModel(part.settings, saved)
    return model, PretrainingDataModule(part.data, model.encoder.tokenizer, model.corruption, seed)


def _supervised(
    config: Config, parts: dict[str, Part], saved: Path | None, seed: int
) -> tuple[EncoderModule, BatchedDataModule]:
    corpora: dict[str, tuple[ModelSettings, Scheme]] = {
        name: (part.settings, part.data.corpus.scheme) for name, part in parts.items()
    }
    modules = [part.data for part in parts.values()]
    model = JointModel(corpora, saved) if len(parts) > 1 else ArgumentModel(*corpora.popitem()[1], saved)
    model.layout.fit([document for data in modules for document in data.documents("train")])
    for data in modules:
        data.use(model.layout, data.corpus.scheme, seed)
    return model, JointDataModule(modules, config["joint"]["temperature"], seed) if len(
        parts
    ) > 1 else modules[0]
