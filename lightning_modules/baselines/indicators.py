"""Words that signal a unit's role, in Stab and Gurevych's four types. The lists are model-written."""

import re

PHRASES = {
    # A conclusion follows.
    "forward": (
        "accordingly, as a consequence, as a result, consequently, for that reason, for these reasons, "
        "for this reason, hence, implies that, in consequence, indicating that, it follows that, "
        "so, suggesting that, that is why, thereby, therefore, this is why, this means, this shows, thus, "
        "which is why, which means"
    ),
    # A reason follows.
    "backward": (
        "additionally, after all, also, as evidenced by, because, besides, due to, e.g., firstly, "
        "for example, for instance, further, furthermore, given that, in addition, in fact, in particular, "
        "in view of, indeed, moreover, namely, on account of, otherwise, owing to, secondly, since, "
        "specifically, such as, the reason is"
    ),
    # The writer's own position.
    "thesis": (
        "all in all, concludes that, considers that, finds that, i agree, i believe, i disagree, i feel, "
        "i recommend, i suggest, i think, i urge, in conclusion, in my opinion, in my view, in our view, "
        "in short, in summary, must, ought to, overall, personally, results suggest, should, "
        "to conclude, to sum up, we believe, we conclude, we propose"
    ),
    "rebuttal": (
        "admittedly, although, but, by contrast, conversely, despite, even so, even though, except, however, "
        "in contrast, in spite of, instead, nevertheless, nonetheless, notwithstanding, on the contrary, "
        "on the other hand, though, unlike, whereas, while, yet"
    ),
}

_PATTERNS = [
    re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, phrases.split(', ')))})(?!\w)")
    for phrases in PHRASES.values()
]


def indicator_types(text: str) -> list[bool]:
    """Per type, whether the text holds one of its phrases as whole words, in any letter case."""
    plain = " ".join(text.lower().split())
    return [pattern.search(plain) is not None for pattern in _PATTERNS]
