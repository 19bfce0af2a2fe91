"""The names of the baselines beside which a run is scored."""

from collections.abc import Mapping
from typing import Any

BASELINES = {
    "lead_3": "Lead-3",
    "lead_equal_length": "Lead, equal length",
    "default_method": "default method",
    "default_method_words": "default method, {words} words",
    "oracle": "oracle",
}
SHARED_BASELINES = ("lead_3", "oracle")
"""Those that depend neither on the model nor on its training data, so that a study's table needs them once."""
DEFAULT_BASELINES = ("default_method", "default_method_words")


def baseline_name(key: str, report: Mapping[str, Any]) -> str:
    return BASELINES[key].format(**report["settings"]) if key in BASELINES else key
