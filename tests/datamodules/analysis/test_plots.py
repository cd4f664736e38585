from collections import Counter

from datamodules.analysis.plots import distance_plot, marker_plot, write_plots
from datamodules.analysis.statistics import Statistics


def test_far_links_share_one_bar_on_each_side():
    statistics = Statistics(link_types=Counter(support=4), distances=Counter({-90: 1, -21: 1, 1: 1, 20: 1}))
    (axes,) = distance_plot(statistics).axes
    assert {round(bar.get_center()[0]): bar.get_height() for bar in axes.patches} == {-21: 50, 1: 25, 20: 25}


def test_a_markers_roles_are_stacked():
    statistics = Statistics(
        units=9, marked_units=5, markers=Counter({("but", "head"): 2, ("but", "tail"): 3})
    )
    (axes,) = marker_plot(statistics).axes
    assert [(bar.get_x(), bar.get_width()) for bar in axes.patches if bar.get_width()] == [(0, 2), (2, 3)]


def test_only_plots_with_content_are_written_and_a_label_is_no_formula(tmp_path):
    paths = write_plots(Statistics(unit_types=Counter({r"$\nosuch$": 1})), tmp_path / "plots")
    assert paths == list((tmp_path / "plots").iterdir()) == [tmp_path / "plots" / "unit_types.png"]
    assert paths[0].read_bytes().startswith(b"\x89PNG")
