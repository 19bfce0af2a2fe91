"""Sentences that differ in a negation, a number or a name are no copies, and a digest shows both."""

import pytest

import summkit
from tests.digests.reports import OWN, REPORTS

METHOD = summkit.load()
SAFE, NOT_SAFE = "The old harbour bridge is safe for traffic.", "The old harbour bridge is not safe for traffic."


@pytest.mark.parametrize("method", ["coverage", "lexrank"])
@pytest.mark.parametrize(
    "pair",
    [
        ("The bridge is safe.", "The bridge is not safe."),
        ("Engineers said that the bridge is safe for lorries.", "The bridge isn't safe for lorries, say engineers."),
        ("Engineers say that the bridge is safe for lorries.", "The bridge is unsafe for lorries, engineers say."),
        ("The blast killed 3.", "The blast killed 12."),
        ("The storm killed three people on Monday.", "Twelve people were killed in Monday's storm."),
        ("The fire killed 3 people and injured 12.", "The fire killed 12 people and injured 3."),
        ("The repair costs 1.5 million pounds.", "The repair costs 15 million pounds."),
        ("Nobody was hurt in the crash on the ring road.", "Two people were hurt in the crash on the ring road."),
        ("Ann Smith won the election in Leeds.", "Joe Jones won the election in Leeds."),
        ("Police arrested John Smith after the depot fire.", "Officers have arrested Pat Jones after the depot fire."),
        ("Three people were killed when the bridge collapsed on Monday.", "The bridge collapse on Monday killed 12."),
        ("The collapse killed 3 people and injured 12.", "The collapse injured 3 people and killed 12."),
        ("The bridge will reopen on Monday, the council said.", "The council said the bridge will reopen on Friday."),
        ("Police arrested John Smith over the fire.", "Peter Jones was arrested by police over the fire."),
        ("Inspectors found cracks in the bridge.", "Inspectors failed to find cracks in the bridge."),
        ("The blast killed 12.", "Police said on Monday that the blast at the paint works in Leeds killed 3 workers."),
        ("The plant will close in March.", "The plant will close in May."),
        (
            "Die Brücke über den Fluss ist nach der Prüfung sicher.",
            "Die Brücke über den Fluss ist nach der Prüfung nicht sicher.",
        ),
        ("这座大桥目前是安全的。", "这座大桥目前不是安全的。"),
    ],
)
def test_both_versions_are_shown(method, pair):
    assert sorted(summkit.load(method).summarize_together(pair, words=60).text.splitlines()) == sorted(pair)


@pytest.mark.parametrize(
    "pair",
    [
        ("The storm killed 1,000 people.", "The storm killed 1000 people."),
        ("The storm killed three people.", "The storm killed 3 people."),
        ("The bridge is not safe.", "The bridge isn't safe."),
        ("The firm did not respond to our letter.", "The firm did not immediately respond to our letter."),
        ("On Monday the ferry stopped in Leith.", "The ferry stopped in Leith on Monday."),
        ("Alaska is the third US state to legalise the drug.", "Alaska is the third U.S. state to legalize the drug."),
        ("The harbour will close for the winter.", "The harbor will close for the winter."),
    ],
)
def test_the_same_in_other_words_is_said_once(pair):
    assert len(METHOD.summarize_together(pair).sentences) == 1


SOURCES = [" ".join([claim, *own]) for claim, own in zip([SAFE, SAFE, SAFE, NOT_SAFE], OWN, strict=True)]


@pytest.mark.parametrize("length", [{"sentences": 2}, {"words": 20}])
def test_one_dissenting_source_takes_the_place_of_a_weaker_sentence(length):
    assert sorted(METHOD.summarize_together(SOURCES, **length).text.splitlines()) == [NOT_SAFE, SAFE]


def test_where_only_one_version_fits_the_warning_quotes_the_other():
    digest = METHOD.summarize_together(SOURCES, sentences=1)
    assert sorted([digest.text, digest.warnings[0].rpartition(": ")[2]]) == [NOT_SAFE, SAFE]


def test_a_few_words_in_common_make_no_dispute():
    vote = "At the yearly meeting in Leith, early counts showed that 59 investors rejected the ferry line's pay plan."
    praise = "The line's pay was once praised by 12 investors."
    assert not METHOD.summarize_together([vote, praise], sentences=1).warnings


def test_a_corrected_report_is_no_copy():
    digest = METHOD.summarize_together([f"{claim} {' '.join(REPORTS)}" for claim in (SAFE, NOT_SAFE)], focus="safe")
    assert {SAFE, NOT_SAFE} <= set(digest.text.splitlines())


def test_a_trained_extractor_shows_both(trained):
    assert sorted(trained.load().summarize_together([SAFE, NOT_SAFE]).text.splitlines()) == [NOT_SAFE, SAFE]
