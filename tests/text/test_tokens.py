import re
import string

from hypothesis import given
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

from summkit.text import porter
from summkit.text.tokens import lowered_words, stem, words_of_each

NLTK = PorterStemmer()
ENDINGS = "s ies ed ing y ational enci izer bli ation alism ful icate ic ement ion ou ive e ll logi".split()


def test_the_words_that_skip_the_stemmer_are_those_that_it_would_keep():
    roots = ["happ", "condit", "generaliz", "sk", "12", "éclair"]
    words = [
        root + ending + last for root in roots for ending in ENDINGS for last in ["", *string.ascii_lowercase, "7"]
    ]
    assert list(map(stem, words)) == [NLTK.stem(word) if len(word) > 3 else word for word in words]


PIECES = [*porter._IRREGULAR, *porter._STEP_2, *porter._STEP_3, *porter._STEP_4, *ENDINGS, "ied", "eed", "sses", "iz"]


@given(st.text("aeiybcdlstwxz1é", max_size=7))
def test_stems_equal_nltks(root):
    words = [root + piece + ending for piece in ["", *PIECES] for ending in ("", "ed", "ly")]
    assert list(map(stem, words)) == [NLTK.stem(word) if len(word) > 3 else word for word in words]


@given(st.lists(st.text(st.sampled_from("aZ9_ .’“é\0İЖ\n"), max_size=12), min_size=1, max_size=4))
def test_the_quick_ways_to_words_agree_with_the_plain_one(sentences):
    wanted = [re.findall(r"[^\W_]+", each.lower()) for each in sentences]
    assert list(map(lowered_words, sentences)) == words_of_each(sentences) == wanted
