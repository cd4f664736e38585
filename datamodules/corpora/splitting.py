"""The order in which documents are held out for validation."""

from collections.abc import Iterable
from hashlib import sha256

from datamodules.document import Document


def shuffled_texts(documents: Iterable[Document]) -> list[str]:
    """The distinct texts, so that two annotators' copies of one stay on one side of a split.

    Ordered by hash: no seed changes the order, and adding or moving documents does not stir the rest.
    """
    texts = {document.text for document in documents}
    return sorted(texts, key=lambda text: sha256(text.encode(errors="surrogatepass")).digest())
