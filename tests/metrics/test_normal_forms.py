"""An accent may be one character or two, and no score depends on which."""

from unicodedata import normalize

import pytest

import summkit
from summkit.metrics.rouge import rouge
from summkit.metrics.support import Support
from summkit.text import Candidates

TEXT = "Zoë met José at the café in São Paulo. Her fiancé had a naïve résumé, and the café hired him anyway."
DECOMPOSED = normalize("NFD", TEXT)


@pytest.mark.parametrize("tokenizer", ["auto", "unicode", "fr"])
@pytest.mark.parametrize("protocol", ["standard", "duc2004"])
def test_every_figure_is_that_of_the_composed_text(tokenizer, protocol):
    def figures(summary, reference, document):
        found = summkit.score([summary], [reference], documents=[document], tokenizer=tokenizer, protocol=protocol)
        return found.by_document

    expected = figures(TEXT, TEXT, TEXT)
    assert (expected["rouge2"], expected["novel_1grams"]) == ([100], [0])
    assert figures(DECOMPOSED, TEXT, TEXT) == figures(TEXT, DECOMPOSED, DECOMPOSED) == expected


def test_so_is_the_rouge_of_validation_and_the_support_of_a_copied_sentence():
    assert set(rouge(DECOMPOSED, [TEXT]).values()) == {1}
    document = Candidates.split(DECOMPOSED, summkit.load().splitter)
    assert Support(document, "no-model-is-needed")([TEXT.partition(" Her")[0]]) == [1]
