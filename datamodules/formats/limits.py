"""How much input is accepted. docs/formats.md states these."""

from datamodules.errors import InputError

CHARACTERS = 20_000_000  # of one document's text
UNITS = 200_000
LINKS = 1_000_000
RECORD = 128 * 2**20  # one JSON value, one line, or one text or .ann file
JSON_DEPTH = 64
ARCHIVE_DEPTH = 4
ARCHIVE_FILES = 1_000_000
# Text packs about 5 to 1. Past the allowance, an archive may unpack to this many times its size.
ARCHIVE_RATIO = 200
ARCHIVE_ALLOWANCE = 256 * 2**20


def check_size(*, characters: int = 0, units: int = 0, links: int = 0) -> None:
    for count, limit, name in (
        (characters, CHARACTERS, "characters"),
        (units, UNITS, "units"),
        (links, LINKS, "links"),
    ):
        if count > limit:
            raise InputError(f"the document has more than the limit of {limit:,} {name}.\nSplit it up.")


def check_record(size: int) -> None:
    if size > RECORD:
        raise InputError(f"one document takes more than the limit of {RECORD // 2**20} MiB.\nSplit it up.")
