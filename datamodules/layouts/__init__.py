"""How a document becomes encoder input."""

from datamodules.layouts.base import Layout
from datamodules.layouts.marked_pair import MarkedPairLayout
from datamodules.layouts.one_pass import OnePassLayout
from datamodules.layouts.pair import PairLayout
from datamodules.layouts.window import WindowLayout

LAYOUTS: dict[str, type[Layout]] = {
    "one_pass": OnePassLayout,
    "window": WindowLayout,
    "pair": PairLayout,
    "marked_pair": MarkedPairLayout,
}
