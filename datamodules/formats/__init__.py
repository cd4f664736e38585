"""Documents from and to files. docs/formats.md describes each format."""

from datamodules.formats.reading import read_documents
from datamodules.formats.writing import FORMATS, write_documents

__all__ = ["FORMATS", "read_documents", "write_documents"]
