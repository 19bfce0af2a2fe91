import string

from nltk.stem.porter import PorterStemmer

from summkit.text.tokens import stem

ENDINGS = "s ies ed ing y ational enci izer bli ation alism ful icate ic ement ion ou ive e ll logi".split()


def test_the_words_that_skip_the_stemmer_are_those_that_it_would_keep():
    roots = ["happ", "condit", "generaliz", "sk", "12", "éclair"]
    words = [
        root + ending + last for root in roots for ending in ENDINGS for last in ["", *string.ascii_lowercase, "7"]
    ]
    assert list(map(stem, words)) == [PorterStemmer().stem(word) if len(word) > 3 else word for word in words]
