"""A summarizer that does what its document's first line says, and tells in a warning how it was run."""

import os
import time
from pathlib import Path

from summkit import SummkitError
from summkit.summarizer import Sentence, Summarizer, Summary
from summkit.text import Splitter


@Summarizer.register("puppet")
class Puppet(Summarizer):
    def __init__(self):
        if Path("out_of_order").exists():
            raise SummkitError("The puppet is out of order.")
        self.splitter = Splitter.by_name("rules")()

    def summarize_batch(self, documents, length):
        return [self._obey(document, len(documents)) for document in documents]

    def _obey(self, document, batch):
        order, _, place = document.text.partition("\n")[0].partition(" ")
        print("A plugin may print.")
        if order == "Wait":
            Path(f"{place}.begun").touch()
            while not Path(place).exists():
                time.sleep(0.01)
        elif order == "Touch":
            Path(place).touch()
        elif order == "Crash":
            os._exit(9)
        elif order == "Raise":
            raise ValueError(document.text)
        return Summary([Sentence(document.sentences[0], *document.spans[0], 1.0)], [f"batch of {batch}"])
