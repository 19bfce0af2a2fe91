import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest

from summkit.topics.description import coherence
from tests.helpers import parse_rows, write_rows


def test_the_figures_are_those_of_the_words_shown_and_name_their_texts(cli, trained, planted):
    result = json.loads(cli("topics", trained.folder, planted, "--json").out)
    expected = coherence(
        result["topics"], [row["document"] for row in parse_rows((planted / "test.jsonl").read_text())]
    )
    assert [len(topic) for topic in result["topics"]] == [10, 10, 10]
    assert (result["c_v"], result["npmi"]) == (fmean(expected.c_v), fmean(expected.npmi))
    assert result["diversity"] == len({word for topic in result["topics"] for word in topic}) / 30
    assert f"C_V {result['c_v']:.3f}" in (out := cli("topics", trained.folder).out)
    assert "against 12 documents of the run's test split" in out


def test_shares_and_typical_documents_follow_a_corpus_of_known_themes(cli, steered, themed):
    topics = json.loads(cli("topics", steered.folder, "--json").out)["topics"]
    counts = [1, 3, 6]
    rows = [{"id": f"{n}-{k}", "text": " ".join(topics[n] * 4)} for n, count in enumerate(counts) for k in range(count)]
    done = cli(
        "topics", steered.folder, write_rows(Path("texts.jsonl"), [{"id": "none", "text": "Zzz."}, *rows]), "--json"
    )
    result = json.loads(done.out)
    assert result["shares"] == pytest.approx([0.1, 0.3, 0.6], abs=0.07) and sum(result["shares"]) == pytest.approx(1)
    assert [each[0]["id"] for each in result["typical_documents"]] == ["0-0", "1-0", "2-0"]
    assert "1 text(s) have none of the topics' words" in done.err

    own = json.loads(cli("topics", steered.folder, "--json").out)
    texts = {row["id"]: " ".join(row["document"].split()) for row in parse_rows((themed / "test.jsonl").read_text())}
    assert all(texts[each["id"]].startswith(each["opening"][:-1]) for kept in own["typical_documents"] for each in kept)
    out = cli("topics", steered.folder).out
    assert f"{own['shares'][0]:.1%}" in out and own["typical_documents"][2][0]["opening"] in out


def test_an_archive_has_topics_and_mixtures_but_no_texts_of_its_own(cli, trained):
    shutil.copytree(trained.archive, "model")
    Path("harbour.txt").write_text("The ferry left the dock with cargo on the tide.")
    Path("other.txt").write_text("Nothing known.")
    done = cli("topics", "model", "--document", "harbour.txt", "--document", "other.txt", "--json")
    result = json.loads(done.out)
    assert result["c_v"] is None
    assert [(each["id"], sum(each["mixture"])) for each in result["mixtures"]] == [
        ("harbour.txt", pytest.approx(1)),
        ("other.txt", pytest.approx(1)),
    ]
    assert "other.txt has none of the topics' words" in done.err
    assert "The largest topics of harbour.txt" in cli("topics", "model", "--document", "harbour.txt").out


def test_references_need_no_summaries_and_a_model_needs_topics(cli, trained):
    Path("texts.csv").write_text("Text\nferry tide dock\napple cider\n")
    assert "against 2 documents of texts.csv" in cli("topics", trained.folder, "texts.csv").out
    assert "has no topic model" in cli("topics", "lead", fails=True).err
    assert "Did you mean 'test'?" in cli("topics", trained.folder, "--split", "tset", fails=True).err


def test_a_topic_whose_words_the_references_lack_has_no_coherence_and_is_not_in_the_mean(cli, trained):
    first, second, third = json.loads(cli("topics", trained.folder, "--json").out)["topics"]
    others = [word for word in second if word not in first + third]
    Path("texts.csv").write_text(f"text\n{' '.join(first[:6])}\n{' '.join(first[4:])}\n{' '.join(others[:2])}\n")
    result = json.loads(cli("topics", trained.folder, "texts.csv", "--json").out)
    for name in ("c_v", "npmi"):
        assert result["by_topic"][name] == [result[name], None, None]
    assert "for 1 of the 3 topics" in cli("topics", trained.folder, "texts.csv").out
