"""The page, styles and scripts that `datamodules.formats.html` joins into one file."""

# From the colour-blind-safe sets of Okabe and Ito, and of Paul Tol, the clearest first. DOT uses
# them too. Colour is never the only cue: a type's name always stands on its unit.
PALETTE = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#332288",
    "#999933",
    "#882255",
    "#F0E442",
    "#44AA99",
)
