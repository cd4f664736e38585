"""Text in, batches out. Importing this package does not import torch."""

from datamodules.document import Document, Link, Unit
from datamodules.errors import InputError

__all__ = ["Document", "InputError", "Link", "Unit"]
