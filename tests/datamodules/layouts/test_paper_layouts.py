from transformers import AutoTokenizer

from datamodules.corpora import open_corpus
from datamodules.layouts import LAYOUTS
from datamodules.layouts.marked_pair import AFTER, BEFORE, distance_marker, position_marker
from datamodules.layouts.tokenizer import UnitTokenizer


def test_a_window_has_a_start_token_before_each_unit_on_either_side(layout, make_document, spelled):
    document = make_document("abcde", links=[(2, 1, "support")])
    example = layout("window", window=1, heads_given=True, with_units=False).whole(document)
    assert spelled(example) == ["[CLS] b [CLS] c [SEP]", "[CLS] c [CLS] d [SEP]"]
    read_at = [(head, tail, example.slots[a], example.slots[b]) for head, tail, a, b in example.pairs]
    assert read_at == [(2, 1, (0, 2, 3), (0, 0, 1)), (2, 3, (1, 0, 1), (1, 2, 3))]


def test_a_full_window_drops_its_farthest_units_whole(layout, make_document, spelled):
    document = make_document(["a a a a", "b b b b", "c c c c", "d d d d"], links=[(3, 0, "support")])
    example = layout("window", 18, heads_given=True, with_units=False).whole(document)
    assert spelled(example) == ["[CLS] b b b b [CLS] c c c c [CLS] d d d d [SEP]"]


def test_seqpair_reads_head_then_tail_and_cuts_the_longer(layout, make_document, spelled):
    example = layout("pair", 16, with_units=False).whole(make_document(["a " * 30, "b c"]))
    assert spelled(example) == [f"[CLS] {'a ' * 11}[SEP] b c [SEP]", f"[CLS] b c [SEP] {'a ' * 11}[SEP]"]
    assert example.second_texts == [13, 4]


def test_marked_pairs_train_on_links_in_both_directions(layout, make_document, spelled):
    document = make_document("abc", links=[(0, 2, "support")])
    examples = list(layout("marked_pair", with_units=False).training_examples(document))
    assert [example.pairs[0][:2] for example in examples] == [(0, 1), (0, 2), (1, 2), (2, 0)]
    assert spelled(examples[1]) == [
        f"[CLS] {AFTER} {distance_marker(2)} {position_marker(0)} a [SEP] c [SEP]"
    ]
    assert spelled(examples[3]) == [
        f"[CLS] {BEFORE} {distance_marker(2)} {position_marker(2)} c [SEP] a [SEP]"
    ]


def test_markers_are_distinct_and_fill_the_table():
    markers = {AFTER, BEFORE, *map(distance_marker, range(1, 99)), *map(position_marker, range(99))}
    assert markers == set(range(-LAYOUTS["marked_pair"].markers, 0))


def test_marked_inputs_are_cut_at_twice_the_median(layout, make_document):
    marked = layout("marked_pair", with_pairs=False)
    document = make_document(["a", "a a", "a " * 50])
    marked.fit([document])
    assert [len(ids) for ids in marked.whole(document).sequences] == [4, 5, 10]


def test_marked_pairs_number_the_authors_training_pairs(corpora, layout):
    corpora("sciarg")
    corpus, marked = open_corpus("sciarg_cl"), layout("marked_pair", with_units=False)
    documents = corpus.documents("train") + corpus.documents("val")
    ours = sum(1 for document in documents for _ in marked.training_examples(document))
    assert ours == 3431  # the rows of their pairs_both/training.tsv


def test_one_pass_reads_an_eighth_of_the_windows_tokens_on_cdcp(corpora):
    corpora("cdcp")
    tokenizer = UnitTokenizer(AutoTokenizer.from_pretrained("google/bert_uncased_L-2_H-128_A-2"), 512)
    documents = open_corpus("cdcp").documents("train")
    tokens = {}
    for name in ("one_pass", "window"):
        reader = LAYOUTS[name](tokenizer, window=20, with_units=False)
        tokens[name] = sum(part.tokens for d in documents for part in reader.training_examples(d))
    assert tokens["window"] >= 8 * tokens["one_pass"]
