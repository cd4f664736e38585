"""Run as a script, it gives one job several commands, since starting processes is what takes the time."""

import json
import sys
from importlib import import_module

import torch
from pytorch_lightning import Callback

from datamodules import InputError, ranks


class Gradients(Callback):
    """Switches dropout off, and saves every step's gradients."""

    def __init__(self, file: str):
        self.file, self.steps = file, []

    def on_train_start(self, trainer, pl_module):
        for module in pl_module.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0.0

    def on_before_optimizer_step(self, trainer, pl_module, optimizer):
        learning = [(name, p) for name, p in pl_module.named_parameters() if p.grad is not None]
        self.steps.append({name: p.grad.clone() for name, p in learning})

    def on_train_end(self, trainer, pl_module):
        if trainer.is_global_zero:
            torch.save(self.steps, self.file)


class Fault(Callback):
    def on_train_batch_start(self, trainer, pl_module, batch, batch_idx):
        if batch_idx == 2 and ranks.rank() == 1:
            raise InputError("the second rank is unwell.")


if __name__ == "__main__":
    for command, *argv in json.loads(sys.argv[1]):
        import_module(f"lightning_modules.commands.{command}").main(argv)
    import_module("lightning_modules.job").finish()
