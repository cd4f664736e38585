"""An encoder with 8-bit weights under ONNX Runtime, for faster prediction on a CPU."""

import logging
import os
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from datamodules.errors import InputError
from lightning_modules.encoder import Encoder
from lightning_modules.frozen_layers import STACKS


class Int8Network:
    """Stands in for `Encoder.run`."""

    def __init__(self, encoder: Encoder) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it would report its use to Microsoft
        try:
            import onnxruntime
            from onnxruntime.quantization import quantize_dynamic
        except ImportError as error:
            raise InputError("int8 needs ONNX Runtime.\nInstall it: pip install onnx onnxruntime") from error
        # Tracing would fix the length of a sequence in a network that builds masks of its own.
        if (kind := encoder.network.config.model_type) not in STACKS:
            raise InputError(f"a {kind} encoder cannot be converted to int8.\nPredict without it.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        with tempfile.TemporaryDirectory() as folder, _quiet():
            full, small = (str(Path(folder, name)) for name in ("full.onnx", "small.onnx"))
            example, axes = torch.ones(4, 1, 8, dtype=torch.int64), {"block": {2: "tokens"}}
            traced = _OneSequence(encoder).eval()
            torch.onnx.export(
                traced, (example,), full, input_names=["block"], dynamic_axes=axes, dynamo=False
            )
            # With the full range, sums overflow on a CPU that lacks the VNNI instructions.
            quantize_dynamic(
                full, small, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
            )
            self.session = onnxruntime.InferenceSession(small, options, providers=["CPUExecutionProvider"])
        self.size = encoder.size

    def __call__(self, block: Tensor, host: np.ndarray) -> Tensor:
        states = np.zeros((*host.shape[1:], self.size), dtype=np.float32)
        # One sequence at a time: activations are scaled per call, so a batch would change the result.
        for row, length in enumerate(host[1].sum(-1)):
            states[row, :length] = self.session.run(None, {"block": host[:, row : row + 1, :length]})[0][0]
        return torch.from_numpy(states)


class _OneSequence(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, block: Tensor) -> Tensor:
        return self.encoder.run(block, np.ones((4, 1, 1)))  # as the host sees it, nothing is padding


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter's advice is for whoever wrote the network."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
