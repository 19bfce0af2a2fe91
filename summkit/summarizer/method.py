"""What the built-in methods that need no training share."""

from summkit.config import Spec
from summkit.config.versions import MethodsVersion, known_version
from summkit.summarizer.base import Summarizer
from summkit.summarizer.ranking import RankingSummarizer
from summkit.text import Splitter
from summkit.text.languages.choosing import Expectation

DEFAULT_METHOD = "coverage"


class Method(RankingSummarizer):
    """It must go on choosing as each earlier `version` did, because archives and runs name one."""

    _reads_marks = _reads_pools = True

    def __init__(self, *, version: MethodsVersion = None, splitter: Spec[Splitter] = Spec("rules")) -> None:
        self.method_version = known_version("methods", version)
        self.splitter = splitter.build()
        self._expectation = Expectation(first_rules=self.method_version == 1)
        self._readable = self.method_version > 1 and not self._is_baseline


def versions_of(summarizer: Summarizer) -> dict[str, int]:
    """Those of the built-in sentence rules and methods, as far as the summarizer uses them."""
    users = [summarizer, *(part.summarizer for part in getattr(summarizer, "parts", ()))]
    users += [selector.extractor] if (selector := getattr(summarizer, "_selector", None)) else []
    methods = next((user.method_version for user in users if isinstance(user, Method)), None)
    found = {"sentences": getattr(summarizer.splitter, "rules_version", None), "methods": methods}
    return {name: version for name, version in found.items() if version}
