import pytest

from datamodules.analysis.markers import MARKERS, markers_in


@pytest.mark.parametrize("marker", MARKERS)
def test_each_marker_is_found_in_any_case_and_spacing(marker):
    assert markers_in(f"Yes ({marker.upper().replace(' ', chr(10) * 2)}), no.") == {marker}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("An enthusiast thought about butter, in factories.", set()),
        ("Although late, but but", {"although", "but"}),
        ("in particularly hot years", {"particularly"}),
        ("le début", set()),
    ],
)
def test_only_whole_words_count(text, found):
    assert markers_in(text) == found
