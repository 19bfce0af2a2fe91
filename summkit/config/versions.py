"""The versions of the rules that decide a summary and are code, so that no weights hold them.

A change to where the built-in splitters cut, or to what the training-free methods choose, raises its number here
and applies only from that version on. Resolved configs name a version, so what was stored goes on as it began.
"""

from functools import partial
from typing import Annotated

from pydantic import AfterValidator

from summkit.config.options import Count

NEWEST = {"sentences": 1, "methods": 2}


def known_version(rules: str, version: int | None) -> int:
    """None is the newest."""
    if version is not None and version > NEWEST[rules]:
        raise ValueError(f"this summkit knows versions up to {NEWEST[rules]}. Upgrade summkit")
    return version or NEWEST[rules]


SentencesVersion = Annotated[Count | None, AfterValidator(partial(known_version, "sentences"))]
MethodsVersion = Annotated[Count | None, AfterValidator(partial(known_version, "methods"))]
