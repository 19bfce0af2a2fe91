"""The pipeline that makes a summary, its options and results, and the base classes of summarizers.

Importing this loads no torch.
"""

from summkit.summarizer.base import Summarizer
from summkit.summarizer.options import Length, Options
from summkit.summarizer.overview.result import Overview, Section
from summkit.summarizer.ranking import Ranker
from summkit.summarizer.summary import Sentence, Summary
from summkit.summarizer.writing.writer import Writer
from summkit.text import Candidates

__all__ = [
    "Candidates",
    "Length",
    "Options",
    "Overview",
    "Ranker",
    "Section",
    "Sentence",
    "Summarizer",
    "Summary",
    "Writer",
]
