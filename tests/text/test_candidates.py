"""Which sentences of plain text may stand in a summary. The texts and their labels are model-written."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summkit.text import Candidates
from summkit.text.rules.completeness import Grade, english_grade
from summkit.text.rules.dangling_references import ANY, english_antecedent, points_elsewhere
from summkit.text.splitting.rules import RuleSplitter
from summkit.text.structure.outline import outline_of, prose_candidates
from tests.helpers import DOC, SENTENCES


def outline(text):
    return outline_of(Candidates.split(text, RuleSplitter()))


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("2. Results", "heading"),
        ("**Cell culture.**", "heading"),
        (
            "Figure 3. The ferry is shown as it lies at the\nold pier on a calm day in the month of May.\nIt is new.",
            "caption",
        ),
        ("Table 2: Fares rose in May.", "caption"),
        ("1 Ferries ........ 3", "contents"),
        ("| pump | valve |", "table"),
        ("```\nThe program stops here.\n```", "code"),
        ("[3] Marsh, A. (2019). Pumps fail at sea. Marine Letters.", "reference"),
        ("Keywords: ferries, pumps.", "note"),
        ("> Somebody else wrote this.", "quoted"),
        ("- Fares stay as they are.", "item"),
        ("FIG. 1 shows a hinge.", "body"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_line_has_a_role_by_its_look(text, role, end):
    roles = outline(f"Harbour news\n\n{DOC}\n\n{text}\n\nDivers will check the hull.".replace("\n", end)).roles
    assert (roles[:5], set(roles[5:-1]), roles[-1]) == (["title", *["body"] * 4], {role}, "body")


@pytest.mark.parametrize(
    ("heading", "text", "role"),
    [
        ("Acknowledgments", "Our colleagues lent us a boat.", "acknowledgement"),
        ("7. REFERENCES", "Pumps fail at sea, says a report of 2019.", "reference"),
        ("References", "A variable can hold a reference to a value that another variable owns, for a time.", "body"),
    ],
)
def test_a_section_has_a_role_by_its_heading(heading, text, role):
    assert outline(f"{DOC}\n\n{heading}\n\n{text}\n\nAppendix\n\n{SENTENCES[0]}").roles[5:] == [role, "heading", "body"]


def test_labels_are_no_part_of_a_sentence():
    found = outline(f"Abstract—{SENTENCES[0]}\n\n- {SENTENCES[1]}\n\n[0004] {SENTENCES[2]}")
    assert found.sentences == ["Abstract—", *SENTENCES[:3]]
    assert found.roles == ["heading", "body", "item", "body"]
    assert outline(f"Free Skating.—{DOC}").sentences == ["Free Skating.—", *SENTENCES]
    assert outline(f"Abstract. {DOC}").roles == ["heading", *["body"] * 4]


@pytest.mark.parametrize(
    "mark", ["4", "4,5", "12–14", "[1]", " [4]", "[citation needed]", "[2]: 31", "†", "(7)", "¹,²"]
)
def test_a_mark_ends_its_sentence(mark):
    sentences = [f"Floods hit the town twice.{mark}", "Work starts in autumn."]
    assert outline(" ".join(sentences)).sentences == sentences


@pytest.mark.parametrize(
    "text", ["It rose by 2.4 Percent in May.", "See Fig.4 Left for it.", "He is the No.1 Seed now."]
)
def test_a_number_is_no_mark(text):
    assert outline(text).sentences == [text]


PIECES = [
    "The",
    "pump",
    "twice",
    ".",
    ". ",
    " ",
    "4",
    "[1]",
    "\n",
    "\n\n",
    "- ",
    "Abstract: ",
    "References",
    "```",
    "?",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(["Go ", *pieces])))
def test_an_outline_is_in_order_and_loses_only_bullets(text):
    found = outline(text)
    edges = [0, *(edge for span in found.spans for edge in span), len(text)]
    assert edges == sorted(edges) and len(found.roles) == len(found.spans)
    assert all(text[end:start].strip() in ("", "-", "4.") for end, start in list(pairwise(edges))[::2])
    assert any(prose_candidates(Candidates.split(text, RuleSplitter()), readable=True, with_headings=True).eligible)


@pytest.mark.parametrize(
    ("sentence", "wanted"),
    [
        ("The tide rose.", Grade.WHOLE),
        ("p53 was found in all cells.[4]", Grade.WHOLE),
        ("Work starts on the following day.", Grade.WHOLE),
        ("市议会批准了防洪墙。", Grade.WHOLE),
        ("Two new pumps in service", Grade.LOOSE),
        ("Cell culture and staining.", Grade.LOOSE),
        ("will print only the cheapest plan.", Grade.BROKEN),
        ("The plan has three parts:", Grade.BROKEN),
        ("The steps are as follows.", Grade.BROKEN),
        ("The pump is old (see Fig.", Grade.BROKEN),
        ("The pump is made of", Grade.BROKEN),
    ],
)
def test_wholeness(sentence, wanted):
    assert english_grade(sentence, cased=True) == wanted


@pytest.mark.parametrize(
    ("sentence", "need"),
    [
        ("However, fares rose.", ""),
        ("these results surprised nobody .", ""),
        ("He said that fares would rise.", ""),
        ("It was late again.", ""),
        ("Two of them were late.", ""),
        ("One month prior to that, he went fishing.", ""),
        ('"Fares will rise," she said.', ""),
        ("Passengers, however, stayed away.", ""),
        ("Nobody could explain such delays.", ""),
        ("The mayor was late.", ""),
        ("The pumps were replaced.", "pump"),
        ("In another trial, fares fell.", "trial"),
        ("Fares will rise, Marsh said.", "marsh"),
        ("Fares also rose in May.", ANY),
        ("This paper describes a pump.", None),
        ("It is known that pumps fail.", None),
        ("Ben Novak said that he would pay.", None),
        ("ben novak said that he would pay .", None),
        ("on monday , novak sold his boat .", None),
        ("on monday , he sold the boat .", ""),
        ("in his first year , the fares rose .", ""),
        ("The cost of a pump is high.", None),
        ("Both pumps and valves wear out.", None),
    ],
)
def test_what_a_sentence_needs(sentence, need):
    before = "In a trial, Ada Marsh tested two pumps. "
    assert english_antecedent(before + sentence, len(before), len(before + sentence)) == need


def test_signposts():
    assert all(map(points_elsewhere, ["Table 2 lists the fares.", "The pump described above failed.", "Why did it?"]))
    assert not any(map(points_elsewhere, [*SENTENCES, "Fares rose (see Table 2).", "Tables were laid."]))


def test_signposts_to_parts_that_have_letters():
    assert all(map(points_elsewhere, ["Table II lists fares.", "In Appendix B we add more.", "Figure S1 shows it."]))
    assert not any(map(points_elsewhere, ["Table a motion first.", "Figure Skating is on.", "Table T-shirts sold."]))
