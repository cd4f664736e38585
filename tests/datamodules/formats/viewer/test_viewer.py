import random
from dataclasses import replace
from itertools import permutations

from datamodules.analysis.evidence import find_evidence
from datamodules.corpora import open_corpus
from datamodules.document import Document, Link, Unit

TEXT = "Suites 😀 grow. Tests are 𝕊low. Cache them. Disks are small."
UNITS = (
    Unit(0, 14, "background", prob=0.4),
    Unit(15, 30, "problem", prob=0.9),
    Unit(31, 42, "proposal", main=True, prob=0.9),
    Unit(43, 59, "problem", prob=0.9),
)
LINKS = (Link(1, 0, "info-required", 0.8), Link(2, 1, "support", 0.9), Link(2, 3, "attack", 0.3))
DOCUMENT = Document("cache", TEXT, UNITS, LINKS)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def units(page, selector):
    return page.locator(selector).evaluate_all("nodes => nodes.map(node => Number(node.dataset.unit))")


def card(index):
    return f'.card[data-unit="{index}"]'


def hits(page, name="hit"):
    return page.evaluate("name => [...CSS.highlights.get(name)].map(String)", name)


def test_units_cover_their_own_text_after_an_emoji(show):
    page = show(DOCUMENT)
    assert page.text_content("#text") == TEXT
    assert texts(page, "#text .unit") == [DOCUMENT.unit_text(index) for index in range(4)]


def test_each_tail_is_indented_under_its_head_and_the_main_unit_is_marked(show):
    page = show(DOCUMENT)
    assert units(page, ".card") == [2, 1, 0, 3]
    left = [page.locator(card(index)).bounding_box()["x"] for index in range(4)]
    assert left[2] < left[1] == left[3] < left[0]
    assert units(page, ".card:has(.main-mark)") == units(page, ".badge.main") == [2]


def test_a_tree_too_deep_for_the_pane_scrolls_to_the_selected_card(show):
    page = show(Document("d", "x", [Unit(0, 1)] * 80, [Link(at, at + 1) for at in range(79)]))
    for key in ("ArrowDown", "End", "Home"):
        page.keyboard.press(key)
        pane, box = (page.locator(selector).bounding_box() for selector in ("#graph-pane", ".card.selected"))
        assert pane["x"] <= box["x"] < box["x"] + box["width"] <= pane["x"] + pane["width"] + 1


def test_the_legend_gives_every_label_its_own_look(show):
    names = [f"type {number:02}" for number in range(20)]
    links = [Link(0, tail, names[tail]) for tail in range(1, 20)]
    page = show(Document("d", "x", [Unit(0, 1, name) for name in names], links))
    assert texts(page, "#unit-legend .name") == names
    for selector, count in [("#unit-legend .swatch", 20), ("#link-legend .line", 19)]:
        assert (
            len(set(page.locator(selector).evaluate_all("all => all.map(node => node.outerHTML)"))) == count
        )


def test_pointing_at_a_unit_in_one_pane_lights_it_in_the_other(show):
    page = show(DOCUMENT)
    page.hover(card(0))
    assert texts(page, ".unit.hovered") == ["Suites 😀 grow."]
    page.hover('.unit[data-unit="1"]')
    assert units(page, ".card.hovered") == [1]
    assert page.locator("#edges .hovered").count() == 2


def test_overlapping_repeated_and_empty_units_can_each_be_selected(show):
    spans = [(0, 9), (0, 9), (2, 5), (4, 13), (13, 13)]
    document = Document("d", "a 😀 c d e f g", [Unit(*span) for span in spans], [])
    page = show(document)
    assert page.text_content("#text") == document.text
    for index in range(len(spans)):
        page.click(f'.badge[data-unit="{index}"]')
        assert units(page, ".card.selected") == [index]
        assert "".join(texts(page, ".unit.selected")) == document.unit_text(index)


def test_the_slider_hides_what_is_less_certain(show):
    page = show(DOCUMENT)
    assert units(page, "#evidence button") == [1, 0, 3]
    page.fill("#threshold", "80")
    assert page.locator("#edges .line").count() == 2
    assert units(page, "#evidence button") == [1, 0]
    assert units(page, ".card:has(.doubtful)") == [0]
    page.fill("#threshold", "0")
    assert (units(page, ".card:has(.doubtful)"), texts(page, f"{card(3)} .links .prob")) == ([], ["30%"])


def test_evidence_equals_the_python_lookup_on_a_graph_with_cycles(show):
    rng = random.Random(0)
    types = ["support", "attack", "info-required", "info-required", "elaboration"]
    links = [Link(*pair, rng.choice(types)) for pair in rng.sample(list(permutations(range(8), 2)), 24)]
    document = Document("d", "x" * 8, [Unit(at, at + 1) for at in range(8)], links)
    page = show(document)
    assert page.locator("#edges .line").count() == len(links)
    for index in range(8):
        page.dispatch_event(card(index), "click")
        expected = [
            unit for found in find_evidence(document, index) for unit in (found.unit, *found.required)
        ]
        assert units(page, "#evidence button") == expected


def test_true_labels_are_compared_with_predicted_ones(show):
    true_units = (replace(UNITS[0], type="problem"), replace(UNITS[1], main=True), Unit(31, 42), UNITS[3])
    true_links = (Link(2, 0, "support"), Link(2, 1, "support"), Link(2, 3, "support"))
    page = show(DOCUMENT, gold=[replace(DOCUMENT, units=true_units, links=true_links)])
    assert [texts(page, f"{card(index)} .difference") for index in range(4)] == [
        ["true type: problem", "false link to 1", "missed: support to 2"],
        ["the true main unit"],
        [],
        ["true link to 2: support"],
    ]
    assert page.locator("#edges .missed").count() == page.locator("#edges .false").count() == 1
    page.click("#modes >> text=True")
    assert units(page, ".card") == [2, 0, 1, 3]
    assert texts(page, ".card .difference") == []


def test_true_labels_on_other_units_are_shown_but_not_compared(show):
    page = show(DOCUMENT, gold=[Document("cache", "Another text.", [Unit(0, 7)])])
    assert "not compared" in page.text_content("#summary")
    page.click("#modes >> text=True")
    assert texts(page, "#text .unit") == ["Another"]


def test_search_finds_a_literal_phrase_across_units_lines_and_documents(show):
    page = show(Document("other", "lowx cache"), DOCUMENT, Document("last", "Low.\nCache. low. cache"))
    page.fill("#search", "low. cache")
    assert (texts(page, "#list b"), page.text_content("#count")) == (["cache", "last"], "2 of 3 documents")
    assert hits(page) == ["low. Cache"]
    for expected in ("Low.\nCache", "low. cache", "low. Cache"):
        page.press("#search", "Enter")
        assert hits(page, "current-hit") == [expected]
    page.fill("#search", "([\\")
    page.press("#search", "Enter")
    assert (texts(page, "#list b"), hits(page)) == ([], [])


def test_markup_in_text_ids_and_labels_stays_text(show):
    markup = '</script><!--"><blink>&amp;'
    units_ = [Unit(0, len(markup), markup), Unit(0, 1, "__proto__", main=True)]
    document = Document(markup, markup, units_, [Link(1, 0, markup)], {"annotator": markup})
    page = show(document, gold=[replace(document, links=[Link(0, 1, markup)])])
    page.fill("#search", "<blink>")
    assert texts(page, "#title, #text, #list b, #link-legend .name") == [markup] * 4
    assert texts(page, "#unit-legend .name") == [markup, "__proto__"]
    assert page.locator("blink").count() == 0


def test_the_keyboard_reaches_units_documents_and_search(show):
    page = show(DOCUMENT, replace(DOCUMENT, id="second"))
    for key, expected in [("ArrowDown", 2), ("ArrowRight", 1), ("End", 3), ("ArrowUp", 0), ("ArrowLeft", 1)]:
        page.keyboard.press(key)
        assert units(page, ".card.selected:focus") == [expected]
    page.keyboard.press("Escape")
    assert units(page, ".selected") == []
    page.keyboard.press("j")
    assert page.text_content("#title") == "second"
    page.keyboard.type("/jk")
    assert page.input_value("#search") == "jk"


def test_documents_without_text_units_or_links_open(show):
    page = show(Document("empty", ""), Document("raw", "Plain."), DOCUMENT.without_labels())
    seen = []
    for _ in range(3):
        seen.append((page.text_content("#text"), page.locator(".card").count()))
        page.keyboard.press("j")
    assert seen == [("", 0), ("Plain.", 0), (TEXT, 4)]
    assert not page.is_visible("#confidence")
    assert not page.is_visible("#modes")


def test_a_page_without_documents_says_so(show):
    assert show().text_content("#title") == "No documents"


def test_a_thousand_documents_are_listed_as_needed_and_all_reachable(show):
    page = show(*(replace(DOCUMENT, id=f"a+b {number}") for number in range(1000)), fragment="#a+b%201")
    assert page.text_content("#title") == "a+b 1"
    assert page.locator("#list button").count() < 300
    page.keyboard.type("kk")
    assert texts(page, "#list [aria-current] b") == ["a+b 999"]


def test_the_longest_echr_judgment_scrolls_to_a_selected_unit(corpora, show):
    corpora("echr")
    judgment = max(open_corpus("echr").documents("train"), key=lambda document: len(document.units))
    page = show(judgment)
    assert page.locator("#edges .line").count() == len(judgment.links)
    last = max(judgment.head_units)
    page.click(card(last))
    assert "".join(texts(page, ".unit.selected")) == judgment.unit_text(last)
    assert 0 < page.locator(".badge.selected").bounding_box()["y"] < page.viewport_size["height"]
