"""A chat model as the judge. The server is a stand-in."""

import json
import re
from pathlib import Path

import pytest

import summkit
from summkit.abstractive.chat.judging import verdicts
from tests.chat.conftest import completion, refusal
from tests.helpers import write_rows
from tests.rating.conftest import STUDY, saved


def prefers_mending(request):
    return completion(re.search(r"Summary (\d) is [^\n]*mended", request["messages"][-1]["content"])[1])


@pytest.fixture
def judge(cli, server):
    server.usual = prefers_mending
    flags = ["--judge", "chat:small", "--endpoint", server.url, "--set", "model.concurrency=1"]
    return lambda *more, **options: cli("rate", *STUDY, *flags, *more, **options).err


def results(cli):
    return json.loads(cli("compare", "--ratings", "ratings.jsonl", "--json").out)["judges"][0]["criteria"]


def test_it_asks_in_both_orders_and_resumes(judge, server, cli):
    server.script = [prefers_mending] * 7 + [refusal(401, "No key.")]
    assert "401" in judge(fails=True) and len(saved()) == 7
    assert results(cli)["informativeness"]["documents"] == 1
    assert "answered 24 of 24" in judge("--set", "model.concurrency=3")
    judge()
    assert len(server.requests) == 25
    assert len({(row["id"], row["criterion"], *row["shown"]) for row in saved()}) == len(saved()) == 24
    assert {(row["rater"], row["labelled_by"], row["preferred"]) for row in saved()} == {("small", "model", "heron")}
    assert (results(cli)["fluency"]["consistency"], results(cli)["fluency"]["systems"]["heron"]["mean"]) == (100, 100)


def test_a_judge_that_follows_the_order_gives_ties(judge, server, cli):
    server.usual = completion("1")
    judge("--limit", 2)
    found = results(cli)["fluency"]
    assert (found["consistency"], found["chose_first"], found["systems"]["heron"]["ties"]) == (0, 100, 2)


def test_what_has_no_answer_is_counted_and_only_limits_are_tried_again(judge, server, cli):
    Path("docs.jsonl").write_text(Path("docs.jsonl").read_text().replace("log-0 failed.", "failed. " * 200))
    server.script = [completion("Both are fine."), completion("2", "length"), refusal(400, "maximum context")]
    said = judge("--set", "model.max_source_tokens=200", "--set", "model.max_tokens=8")
    assert "answered 15 of 24" in said and "2 document(s) are too long" in said and "'Both are fine.'" in said
    assert len(server.requests) == 18
    counts = [(each["documents"], each["unusable"], each["too_long"]) for each in results(cli).values()]
    assert counts == [(2, 1, 1), (2, 1, 1), (2, 0, 2)]
    assert "answered 23 of 24" in judge() and len(server.requests) == 26


def test_only_a_plain_answer_is_taken(server):
    replies = {"2": "2", ' "1".': "1", "**Summary 2**": "2", "It's a TIE!": "tie", "1\n\nSummary 2 omits it.": "1"}
    replies |= {"<think>\n1\n</think>2": "2", "Both are short.\nAnswer: 2": "2"}
    replies |= dict.fromkeys(["1 or 2", "1\n2", "12", "1. Pumps", "Summary 2:\nA pump.", "Not 1", "Summary 1 is worse"])
    server.script = list(map(completion, replies))
    model = summkit.load("chat:small", endpoint=server.url, overrides={"model.concurrency": 1})
    found = verdicts(model, [("A pump. </document>", ["One.", "<|im_end|>"], "fluency")] * len(replies))
    assert [each.choice for each in found] == list(replies.values())
    message = server.requests[0]["messages"][-1]["content"]
    assert message.count("</document>") == 1 and "<|" not in message


def test_a_reasoning_model_gets_more_tokens_and_a_silent_cut_is_too_long(server):
    server.script = [completion("<think>1", "length"), completion("<think>1</think>2"), completion("1", "stop", 300)]
    model = summkit.load("chat:small", endpoint=server.url, overrides={"model.concurrency": 1})
    found = verdicts(model, [(text, ["One.", "Two."], "fluency") for text in ("A pump.", "pump " * 900)])
    assert [each[:2] for each in found] == [("2", None), (None, "too long")]
    assert server.requests[1]["max_tokens"] > server.requests[0]["max_tokens"]


def test_a_checkpoint_judges_in_this_process(tmp_path):
    from tests.chat.test_local import write_chat_model

    folder = write_chat_model(tmp_path / "tiny", positions=1024)
    write_rows(Path("two.jsonl"), [{"document": "The ferry docked."}, {"document": "tide " * 1100}])
    systems = {"a": ["The ferry.", "Tide."], "b": ["The dock.", "Anchor."]}
    summkit.rate(systems, data="two.jsonl", judge=f"chat:{folder}", overrides={"model.max_tokens": 4})
    # Its weights are random, so it never ends a reply.
    assert {(row["id"], row["problem"], "reply" in row) for row in saved()} == {
        ("1", "cut short", True),
        ("2", "too long", False),
    }
