"""Raised digits, which would otherwise turn 10³ into 103."""

_PLAIN = "0123456789+-−"
_RAISED = str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def raised(text: str) -> str:
    """A raised number in Unicode's own characters. Other raised text, such as "st" or "[1]", stays as it is."""
    return text if text.strip(_PLAIN + ",. ") else text.translate(_RAISED)
