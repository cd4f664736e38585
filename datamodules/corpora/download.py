"""Getting a corpus from its publisher."""

import logging
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import is_zipfile

from datamodules.errors import InputError

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Publication:
    title: str
    folder: str  # under ARGWEAVE_DATA
    url: str  # of the zip archive if `direct`, else of the page that offers it
    direct: bool = False
    sha256: str | None = None

    def provide(self, folder: Path) -> None:
        """Download the archive into `folder`, unless something is there already."""
        if folder.is_dir() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
            return
        if not self.direct:
            raise InputError(f"{self.title} is not in {folder}.\n{self._by_hand(folder)}")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Hidden, so that a killed download is not taken for the corpus.
            staging = TemporaryDirectory(prefix=".download-", dir=folder)
        except OSError as error:
            raise InputError(
                f"{self.title} is not in {folder}, and cannot be downloaded there: {error.strerror}.\n"
                "Set ARGWEAVE_DATA to a folder that you can write to, or to one that holds the corpus."
            ) from error
        with staging:
            archive = self._download(Path(staging.name), folder)
            archive.replace(folder / archive.name)

    def how_to_replace(self, folder: Path) -> str:
        if self.direct:
            return f"Empty {folder} and run the command again: that downloads it afresh from {self.url}."
        return f"Download it again from {self.url} and put it in {folder}, in place of what is there."

    def _by_hand(self, folder: Path) -> str:
        return f"Download it from {self.url} and put it in {folder}, packed or unpacked."

    def _download(self, staging: Path, folder: Path) -> Path:
        import pooch
        import requests

        logger.info("Downloading %s from %s", self.title, self.url)
        pooch.get_logger().setLevel(logging.WARNING)  # its notes are meant for programmers
        downloader = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS)
        try:
            archive = Path(
                pooch.retrieve(self.url, self.sha256, Path(self.url).name, staging, None, downloader)
            )
        except requests.RequestException as error:
            answer = error.response
            fault = "the connection failed" if answer is None else f"the server answered {answer.status_code}"
        except ValueError:
            fault = "what arrived has the wrong checksum"
        else:
            if is_zipfile(archive):
                return archive
            fault = "what arrived is no zip archive"  # a login page, or a download cut short
        raise InputError(
            f"{self.title} could not be downloaded: {fault}.\n"
            f"Check the network and run the command again, or do it by hand. {self._by_hand(folder)}"
        )
