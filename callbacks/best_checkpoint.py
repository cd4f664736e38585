"""Keeps the checkpoint with the best validation score, wherever a run is resumed."""

import shutil
from pathlib import Path
from typing import Any

from pytorch_lightning.callbacks import ModelCheckpoint

from datamodules import ranks
from datamodules.atomic import replacing


class BestCheckpoint(ModelCheckpoint):
    """Lightning stores absolute paths, and forgets the best score once the folder has moved."""

    def __init__(self, folder: Path, resumed_from: str | None = None) -> None:
        super().__init__(folder, "best", monitor="val/score", mode="max", enable_version_counter=False)
        self.earlier_best = Path(resumed_from).with_name("best.ckpt") if resumed_from else None

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if not (state_dict["best_model_path"] and self.earlier_best and self.earlier_best.is_file()):
            return
        best = Path(str(self.dirpath), "best.ckpt")
        if not best.exists() and ranks.rank() == 0:
            with replacing(best, durable=True) as new:
                shutil.copyfile(self.earlier_best, new)
        paths = dict.fromkeys(("best_model_path", "kth_best_model_path"), str(best))
        scores = {str(best): state_dict["best_model_score"]}
        super().load_state_dict({**state_dict, **paths, "dirpath": self.dirpath, "best_k_models": scores})
