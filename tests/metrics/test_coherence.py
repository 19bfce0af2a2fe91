import math

import pytest

from summkit.topics.description import coherence

# Each text is shorter than a window, so a word's probability is the share of texts that have it.
TEXTS = ["The Ferry and the tide.", "A ferry, a tide, a dock.", "Ferry cargo.", "Apple cider."]


def test_npmi_and_c_v_from_their_definitions():
    found = coherence([["ferry", "tide"], ["apple", "cider"]], TEXTS)
    npmi = math.log(0.5 / (0.75 * 0.5)) / -math.log(0.5)
    assert found.npmi == pytest.approx([npmi, 1])
    # The cosine between (1, npmi) and the sum of both words' vectors.
    assert found.c_v == pytest.approx([(1 + npmi) / math.sqrt(2 * (1 + npmi**2)), 1])


def test_absent_words_and_empty_texts_change_nothing():
    clean = coherence([["ferry", "tide"]], TEXTS)
    found = coherence([["ferry", "walrus", "tide"], ["walrus", "dock"]], ["", *TEXTS, "the of"])
    assert (found.c_v, found.npmi) == ([*clean.c_v, None], [*clean.npmi, None])
    assert (found.absent, found.texts) == (["walrus"], 4)
