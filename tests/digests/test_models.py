import json
import random
from pathlib import Path

import pytest

import summkit
from summkit.text.digests.arranging import CONDENSED_WORDS
from tests.chat.conftest import completion
from tests.digests.reports import BRIDGE, OWN, REPORTS
from tests.faithfulness.test_checking import Scripted
from tests.helpers import write_rows
from tests.languages.samples import SAMPLES
from tests.training import ONE_STAGE_FLAGS


def sets(count):
    """The summary is the one sentence that an official is quoted for, wherever it stands."""
    generator = random.Random(count)
    for _ in range(count):
        documents = [list(own) for own in generator.sample(OWN, 3)]
        own, place = generator.choice(documents), generator.randrange(3)
        own[place] = own[place].replace(".", ", officials confirmed.")
        yield {"documents": list(map(" ".join, documents)), "summary": own[place]}


def test_a_trained_extractor_takes_a_set_in_any_order_with_a_focus_or_a_topic(trained):
    model = trained.load()
    for asked in ({}, {"words": 30}, {"focus": "pharmacists", "sentences": 1}, {"topic": 0}):
        summary = model.summarize_together(REPORTS, **asked)
        assert summary.text == model.summarize_together([*REPORTS[::-1], REPORTS[1]], **asked).text != ""
        assert all(REPORTS[each.source][each.start : each.end] == each.text for each in summary.sentences)
    assert model.summarize_together(REPORTS, focus="pharmacists", sentences=1).text == OWN[2][1]
    assert sum("Harwick" in each.text for each in model.summarize_together(REPORTS, sentences=20).sentences) == 1
    assert len(model.summarize_together(REPORTS, by_topic=2)) == 2


def test_a_model_says_how_much_of_a_large_set_it_was_given(trained):
    words = [f"{first}{second}{third}ly" for first in "bdfgklmnp" for second in "aeiou" for third in "rstvz"]
    texts = [
        " ".join(f"Crews {' '.join(words[(n * 7 + k * 13 + j * 31) % 225] for j in range(9))} today." for k in range(5))
        for n in range(40)
    ]
    assert sum(len(each.split()) for each in texts) > CONDENSED_WORDS
    assert " of the 200 sentences" in trained.load().summarize_together(texts, language="en").warnings[0]


def test_training_takes_rows_of_several_documents(cli, experiment):
    for split, count in (("train", 48), ("validation", 6), ("test", 12)):
        write_rows(Path("sets", f"{split}.jsonl"), sets(count))
    more = "--set", "stages.supervised.epochs=12", "--set", "stages.supervised.optimizer.lr=0.02"
    more += "--set", "stages.supervised.validate_every=40", *ONE_STAGE_FLAGS
    result = cli("train", experiment, "--data", "sets", "--sources-field", "documents", "-o", "run", *more)
    assert "training rows have several documents" in result.err
    scores = json.loads(Path("run/results.json").read_text())["scores"]
    assert scores["model"]["rouge1"] > scores["lead_equal_length"]["rouge1"] + 30
    again = json.loads(cli("evaluate", "run", "sets", "--sources-field", "documents", "--json").out)
    assert again["rouge1"] == pytest.approx(scores["model"]["rouge1"])
    assert summkit.load("run").summarize_together(REPORTS).sentences[0].source is not None


class Writing(Scripted):
    honours = frozenset({"focus", "sources"})

    def write_drafts(self, jobs, length, advance):
        self.read = [job.candidates.spoken(job.part) for job in jobs]
        return super().write_drafts(jobs, length, advance)


def test_a_writer_reads_what_is_shared_once_and_its_sentences_name_their_sources(judged):
    writer = Writing("Museum curators carried rare maps. Farmers lost ninety sheep.")
    summary = writer.summarize_together(REPORTS)
    assert sum(each in BRIDGE for each in writer.read[0]) == 1
    assert [REPORTS[each.source][each.start : each.end] for each in summary.sentences] == [OWN[3][0], OWN[0][0]]
    assert summary.warnings == ["These names or numbers are not in the document: ninety."]
    first, second = writer.summarize_together(REPORTS, grounded=True).sentences
    assert (first.source, first.support, second.replacement) == (3, 0.95, "extract")
    assert REPORTS[second.source][second.start : second.end] == second.text == OWN[0][0]


def test_a_chat_model_is_asked_in_the_sources_language(server):
    model = summkit.load("chat:small", endpoint=server.url)
    sentences = SAMPLES["zh"]["sentences"]
    server.script = [completion(sentences[0] + sentences[5])]
    summary = model.summarize_together(["".join(sentences[:4]), "".join(sentences[4:])])
    assert server.requests[0]["messages"][-1]["content"].endswith("Write in Chinese.")
    assert [(each.text, each.source) for each in summary.sentences] == [(sentences[0], 0), (sentences[5], 1)]
    assert summary.warnings == []
