"""What a column's name says of its role."""

import re
from typing import Literal

Role = Literal["document", "summary", "prediction", "id", "focus"]

USUAL_NAMES: dict[Role, list[str]] = {
    "document": [
        "document",
        "article articletext body content description dialogue doc documents fulltext input report source src story "
        "text",
    ],
    "summary": ["summary", "abstract abstracttext highlights output reference references summaries target tgt tldr"],
    "prediction": [
        "prediction predictions predicted hypothesis generated generatedsummary summarytext summkitsummary",
        "summary",
        "abstract highlights output summaries tldr",
    ],
    "id": ["id", "articleid docid documentid paperid publicationnumber"],
    "focus": ["query"],
}
"""For each role, groups of names. The first group that matches must match exactly one column.

Stored runs hash the rows that these give, so a new name belongs in the patterns below.
"""

_TALK = "call|chat|conversation|dialog|dialogue|email|mail|meeting|message|thread"
_RECORD = f"{_TALK}|article|case|document|incident|interaction|issue|note|post|record|report|request|review|row|session"
_RECORD += "|ticket|transcript"
_TEXT = "article|body|chat|content|conversation|description|dialog|dialogue|document|message|narrative|text|thread"
_TEXT += "|transcript|transcription"
_SUMMARY = "abstract|highlights|recap|summary|summaries|synopsis|tl ?dr"
_ENDINGS: dict[Role, str] = {
    # Plain "Notes" are mostly remarks beside the document.
    "document": f"(?:{_RECORD})?(?:{_TEXT})s?|(?:{_TALK}) ?(?:log|history)|(?:{_RECORD}|customer) ?(?:comment|note)s?",
    "summary": f"(?:{_RECORD}|agent)?(?:{_SUMMARY})(?: ?text| notes?)?",
    "prediction": f"(?:{_SUMMARY}|prediction)(?: ?text)?|(?:generated|predicted) text",
    "id": f"(?:{_RECORD}) ?(?:id|key|no|nr|num|number|ref|uuid|#)",
}
# Words of a fact about a text, as in "Has Transcript", and those of a phrase, which is a cell rather than a name.
_NO_TEXT = "# avg by chars characters count date has id is len length link max min n no num number score status subject"
_NO_TEXT += " time title tokens total type url words a an for my the this to your"
_RULED_OUT: dict[Role, str] = {
    "document": f"{_NO_TEXT} {_SUMMARY.replace(' ?', '').replace('|', ' ')} error generated predicted",
    "summary": f"{_NO_TEXT} generated predicted summkit",
    "prediction": _NO_TEXT,
    "id": "linked parent previous related",
}


def plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name[:200]).casefold()  # Any cell of the first rows is tried, however long.


def describes(name: str, role: Role) -> bool:
    """Tell whether a name of a few words has the role by its main word, which is its last before any "of" or bracket.

    So "Call Summary", "Summary of call" and "Summary (agent)" are summaries, and "Summary Date" is not.
    """
    if role not in _ENDINGS or len(name) > 60 or (role != "id" and name.endswith((".", "!", "?"))):
        return False
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).casefold()
    words, main = (re.findall(r"\w+|#", each) for each in (spaced, re.split(r"[(\[]| of ", spaced)[0]))
    if len(words) > 4 or not set(words).isdisjoint(_RULED_OUT[role].split()):
        return False
    return bool(re.search(f"(?:^| )(?:{_ENDINGS[role]})$", " ".join(main)))
