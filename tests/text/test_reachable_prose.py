"""No sentence of a document's own prose is out of a summary's reach."""

from pathlib import Path

import pytest

import summkit
from tests.helpers import DOC, SMALL, summary_of

UNSAFE = "The structure is unsafe and must be closed at once."
ENTRIES = ["The north pier has a cracked beam.", "The footbridge has lost two bolts.", "The old crane leans badly."]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("between", [" ", "\n\n", " We looked at it on Monday morning. "])
def test_a_sentence_that_ends_three_entries_can_be_chosen(cli, name, between):
    Path(name).write_text("\n\n".join(f"{entry}{between}{UNSAFE}" for entry in ENTRIES))
    row = summary_of(cli, name, "--focus", "unsafe", "--sentences", 1)
    assert (row["summary"], row["warnings"]) == (UNSAFE, [])
    assert summary_of(cli, name, "--words", 100)["summary"].count(UNSAFE) == 1


@pytest.mark.parametrize(
    "finding", [UNSAFE[:-1], "Do not click the unsafe switch.", "Pressure was unsafe at 14:30 on 12/03/2024."]
)
def test_a_repeated_finding_is_no_notice(finding):
    summary = summkit.load().summarize(
        "\n\n".join(f"{entry} {finding}" for entry in ENTRIES), focus="unsafe", sentences=1
    )
    assert (summary.text, summary.warnings) == (finding, [])


@pytest.mark.parametrize(
    ("name", "heading", "own"),
    [
        ("a.txt", "Acknowledgements", "We are grateful to the harbour master."),
        ("a.md", "## Acknowledgements", "Thanks are due to the harbour master."),
        ("a.txt", "Acknowledgements", ""),
        ("a.txt", "References", "Rowan wrote on the harbour master in 2019."),
        ("a.txt", "Legal notice", "The harbour master holds the copyright of this text."),
    ],
)
def test_prose_after_a_section_of_thanks_can_be_chosen(cli, name, heading, own):
    Path(name).write_text("\n\n".join([DOC, heading, own, *ENTRIES, UNSAFE]))
    row = summary_of(cli, name, "--focus", "unsafe", "--sentences", 1)
    assert (row["summary"], row["warnings"]) == (UNSAFE, [])
    assert "harbour master" not in summary_of(cli, name, "--sentences", 30)["summary"]


def test_a_model_that_sized_itself_on_short_texts_reads_all_of_a_long_one(planted):
    overrides = SMALL | {"stages.supervised.max_steps": 1, "final_split": None}
    model = summkit.train("recommended", data=planted, overrides=overrides).load()
    for count in (215, 1100):
        summary = model.summarize(" ".join(f"We saw a ferry at dock {number}." for number in range(count)))
        assert not summary.warnings and len(summary.document_scores) == count and all(summary.document_scores)
