import pytest

from summkit.text.rules.facts import Facts

SOURCE = "Dr. Zoë Rowan of NASA said that three pumps cost $1,200.50 in 2011. The Fijians paid 15% on Monday."


@pytest.mark.parametrize(
    ("sentence", "missing"),
    [
        (SOURCE, []),
        ("Rowan's 3 pumps cost 1200.5 dollars, says Nasa's Zoe.", []),
        ("However, Mr Rowan is one Fijian who paid fifteen percent.", []),
        ("Engineers bought pumps.", []),
        ("Smith bought four pumps in 2012.", ["Smith", "four", "2012"]),
        ("James Hale-Bopp met Rowan in New York, Paris and New York.", ["James Hale-Bopp", "New York", "Paris"]),
        ("They paid 1.5% or 200 on Friday.", ["1.5", "200", "Friday"]),
        ("The WHO paid in May.", ["WHO", "May"]),
        ("It cost twenty-five billion.", ["twenty-five", "billion"]),
    ],
)
def test_names_and_numbers(sentence, missing):
    assert Facts(SOURCE).missing([sentence]) == missing
    assert Facts(SOURCE.lower()).missing([sentence]) == missing


def test_numbers_may_be_spelled_otherwise():
    assert Facts("Twenty-five pumps cost £5m.").missing(["It cost 5 million for 25 pumps."]) == []
    assert Facts("It cost 5 million.").missing(["It cost 5 billion."]) == ["billion"]
