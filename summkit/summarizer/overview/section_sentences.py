"""Choosing, without a model, the sentence that says what a section is about, or else its first items."""

import re
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from summkit.summarizer.overview.parts import Part
from summkit.summarizer.summary import Sentence, Summary, quoted
from summkit.text import Candidates
from summkit.text.document import HEADINGS, PROSE
from summkit.text.letters import is_spaceless
from summkit.text.rules.completeness import Grade, is_stock_phrase
from summkit.text.rules.cues import is_aside
from summkit.text.rules.notices import is_notice
from summkit.text.splitting.base import within

_EXAMINED = 40
_COLUMNS = 180
"""A longer sentence takes more than two lines of a terminal."""
_FEWEST_WORDS = 9
_HEADING_WORTH = 0.6
_IF_IT_DANGLES = 0.25
_IF_SAID_ALREADY = 0.05
_IF_NO_STATEMENT = 0.4
_IF_IT_INTRODUCES = 2
_INTRODUCES = re.compile(r"(?:In t|T)his (?:chapter|section|part|appendix|lesson)\b")
_CLUTTER = re.compile(
    r"""[^\w\s,.'’‘"“”«»:;!?%$€£&–—\-\u0300-\u0eff\u3001-\u303f\uff01-\uff1f] | _ | \d+ | \b[b-hj-xz]\b(?<!['’].)
    | \b(?:[Ss]ection|Table|Figure)s?\ (?=\d)""",
    re.VERBOSE,
)
_LISTED_CHARACTERS = 150
_LONG_BULLET = 75
_FEWEST_SLIDES = 3
_LEAST_PLAIN = 0.1
# What is listed, by preference: the roles, and the fewest words.
_LISTED = (({"item", "body"}, 3), ({"item", "body", "heading"}, 1), ({"table"}, 6))
_LISTED_IN_PROSE = (({"item", "turn"}, 1),)  # Its other lines without a sentence are scraps of tables and figures.


def best_sentences(prose: Candidates, parts: Sequence[Part], summary: Summary) -> list[Summary]:
    """Return each part's best sentence, or none if it has no whole one. `summary` is the whole document's extract."""
    if not parts:
        return []
    table, lines = prose.term_counts, list[Summary]()
    taken = [prose.sentence_at(each.start) for each in summary.sentences]
    scores = np.array(summary.document_scores)[prose.origins] if summary.document_scores else np.ones(len(prose.spans))
    edges = [slice(*table.sentences.searchsorted([each.sentences.start, each.sentences.stop])) for each in parts]
    counts = np.array([np.bincount(table.terms[each], minlength=len(table.is_content)) for each in edges], float)
    counts *= table.is_content
    counts[:, table.terms_of(prose.language.filler_words)] = 0
    # A term tells of a part if the part has it often, and has much of what the document has of it.
    worths = np.log1p(counts) * np.sqrt(counts / (counts.sum(axis=0) + 1))
    terms = dict(zip(table.words, table.word_terms.tolist(), strict=True))
    for (section, part), worth, entries in zip(parts, worths, edges, strict=True):
        heading = set(prose.language.words(section.heading))
        named = [terms[word] for word in heading if word in terms]
        worth[named] += _HEADING_WORTH * worth.max(initial=0) * table.is_content[named]
        sums = np.bincount(table.sentences[entries] - part.start, worth[table.terms[entries]], len(part))
        merits = sums * _priors(prose, part) * (scores[part.start : part.stop] + 0.01) ** 0.3
        best, most = list[int](), np.inf if _has_many_slides(prose, Part(section, part)) else 0.0
        for place in np.argsort(-merits, kind="stable")[:_EXAMINED].tolist():
            if merits[place] > most and (merit := merits[place] * _fitness(prose, part[place], heading, taken)) > most:
                best, most = [part[place]], merit
        taken += best
        lines.append(Summary([quoted(prose, index, most / merits.max()) for index in best]))
    return lines


def first_items(prose: Candidates, part: Part, parts: Sequence[Part]) -> list[Sentence]:
    """Return a line's worth of the first items, subheadings or table rows of a part that has no sentence."""
    outline, words = prose.outline, prose.language.words
    assert outline
    own = set(words(part.section.heading))
    headings = {tuple(words(name)) for each, _ in parts for name in (each.heading, *each.joined)}
    for roles, fewest in (({"heading"}, 1),) * _has_many_slides(prose, part) + (
        _LISTED if prose.is_list or prose.is_thread else _LISTED_IN_PROSE
    ):
        items, room = list[Sentence](), _LISTED_CHARACTERS
        for index in (
            n for n in within(outline.spans, part.section.start, part.section.end) if outline.roles[n] in roles
        ):
            text = outline.sentences[index]
            if items and len(text) > room:
                break
            is_new = len(said := tuple(words(text))) >= fewest and said not in headings and not own.issuperset(said)
            if is_new and _can_be_listed(prose, index):
                items.append(Sentence(text, *outline.spans[index], 0.0))
                headings.add(said)
                room -= len(text) + 2
        if items:
            return items
    return []


def _can_be_listed(prose: Candidates, origin: int) -> bool:
    """Tell whether a line of the outline is plain, and no lead-in, notice or credit."""
    assert prose.outline
    text, index = prose.outline.sentences[origin], bisect_left(prose.origins, origin)
    is_item = prose.outline.roles[origin] in PROSE and origin in prose.origins[index : index + 1]
    if is_item and not prose.is_thread and prose.checks.grade(index) < (Grade.WHOLE if prose.is_list else Grade.LOOSE):
        return False
    is_plain = text[-1] != ":" and "://" not in text and _plainness(text) > _LEAST_PLAIN
    return is_plain and not (is_notice(text) or is_stock_phrase(text))


def _has_many_slides(prose: Candidates, part: Part) -> bool:
    """Tell whether it is a part of a talk whose slides' titles, which no heading shows, say more than any bullet."""
    if not prose.document.is_slides or part.section.joined:
        return False
    assert prose.outline
    roles = prose.outline.roles
    return len({prose.sentences[n] for n in part.sentences if roles[prose.origins[n]] in HEADINGS}) > _FEWEST_SLIDES


def _priors(prose: Candidates, part: range) -> np.ndarray:
    """Return a factor for each sentence, which favours the part's opening and a length of a line or two."""
    if not part:
        return np.zeros(0)
    sentences, eligible = prose.sentences[part.start : part.stop], np.array(prose.eligible[part.start : part.stop])
    words = prose.term_counts.lengths[part.start : part.stop]
    columns = np.fromiter(map(len, sentences), float, len(part)) * (1 + is_spaceless(sentences[-1]))
    # Only under a heading does a writer open with the subject.
    opening = 1 + (0.2 if eligible[0] else 2) / np.maximum(eligible.cumsum(), 1)
    opening[:_EXAMINED] *= [_IF_IT_INTRODUCES if _INTRODUCES.match(each) else 1 for each in sentences[:_EXAMINED]]
    if prose.document.is_slides:  # A slide without a title may be on something else than the heading before it.
        pages = np.array([prose.document.place(*span).page for span in prose.spans[part.start : part.stop]])
        opening *= np.where(pages == pages[0], 1, 0.5)
    length = np.minimum(_COLUMNS / columns, 1) ** 2 * np.minimum(words / _FEWEST_WORDS, 1) / np.sqrt(words + 8)
    return eligible * opening * length


def _fitness(prose: Candidates, index: int, heading: set[str], taken: Sequence[int]) -> float:
    """Return a factor from 0 to 1 for how well a sentence reads alone, and says something new."""
    checks, sentence, language = prose.checks, prose.sentences[index], prose.language
    is_closed = language.ends_sentence(sentence)
    # One short bullet says less than a line of them.
    is_short = prose.is_list and prose.word_count(index) < _FEWEST_WORDS if is_closed else len(sentence) < _LONG_BULLET
    if is_short or not checks.is_usable(index):
        return 0
    if heading.issuperset(language.words(sentence)) or (fitness := _plainness(sentence)) < _LEAST_PLAIN:
        return 0
    fitness *= 1 if is_closed and not (sentence.endswith(("?", "？")) or sentence.isupper()) else _IF_NO_STATEMENT
    fitness *= _IF_NO_STATEMENT if is_aside(sentence) else 1
    fitness *= 1 if checks.antecedent(index) is None else _IF_IT_DANGLES
    return fitness * (_IF_SAID_ALREADY if checks.repeats(index, taken) else 1)


def _plainness(text: str) -> float:
    """Return 1 for plain words, and less the more of the text is symbols, numbers, brackets and lone letters."""
    return 0.5 ** (30 * len(_CLUTTER.findall(text)) / (len(text) * (1 + is_spaceless(text))))
