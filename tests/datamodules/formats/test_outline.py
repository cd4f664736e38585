from datamodules.formats.outline import outline


def test_tails_stand_under_their_heads(make_document):
    document = make_document("abc", [(1, 0, "support"), (0, 2, "attack")], ["x", "y", None], main=1)
    assert outline(document) == ["[1] (y, main) b", "└─ support: [0] (x) a", "   └─ attack: [2] c"]


def test_a_cycle_is_shown_once_round(make_document):
    document = make_document("ab", [(0, 1, None), (1, 0, None)])
    assert outline(document) == ["[0] a", "└─ link: [1] b", "   └─ link: [0] a"]
