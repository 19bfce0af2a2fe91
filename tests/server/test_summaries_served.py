"""The server gives what the command gives, and says why where it can't."""

import gzip
import json
from contextlib import ExitStack, chdir
from pathlib import Path

import pytest

import summkit
from summkit.documents.formats.reading import read_document
from summkit.server import schemas
from tests import servers
from tests.chat.conftest import completion, refusal
from tests.helpers import DOC, SENTENCES, parse_rows, write_rows
from tests.server.serving import call, light_app, post, serving, upload
from tests.steering.test_commands import TWO_THEMES
from tests.summarizer.test_overview import LONG_REPORT

CASES = Path(__file__).parents[1] / "documents" / "cases"
OTHER = "The council met on Tuesday. It voted for a new flood wall. The wall will cost two million pounds."
JSON = {"Content-Type": "application/json"}
FORM = {"Content-Type": "multipart/form-data; boundary=b"}
FORM_START = '--b\r\nContent-Disposition: form-data; name="document"'


def chat_answer(request):
    if b"swordfish" in request.body:
        return refusal(401, "No such key.")
    return completion("A pump failed.")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The server's working directory."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def url(home):
    with servers.serving(chat_answer) as endpoint, ExitStack() as running:
        with chdir(home):
            url = running.enter_context(
                serving(light_app(["coverage", "lead", "chat:mine"], endpoint=endpoint, workers=1))
            )
        yield url


def command(cli, *arguments, **options):
    (row,) = parse_rows(cli("summarize", *arguments, "--format", "jsonl", **options).out)
    return row


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"sentences": 1},
        {"words": 12},
        {"ratio": 0.3},
        {"sentences": 1, "focus": "What will the wall cost?"},
        {"sentences": 2, "model": "lead"},
        {"sentences": 2, "language": "de"},
    ],
)
def test_text_gets_the_commands_row(url, cli, fields):
    text = f"{DOC} {OTHER}"
    flags = [word for name, value in fields.items() for word in (f"--{name}", value)]
    reply = post(url, document=text, **fields)
    assert reply.json == command(cli, *flags, stdin=text.encode()) | {"id": "document"}
    schemas.SummaryRow.model_validate(reply.json)


def test_verify(url, cli):
    row = post(url, document=DOC, sentences=2, verify=True).json
    assert [each["support"] for each in row["sentences"]] == [1.0, 1.0]
    assert row["sentences"] == command(cli, "--sentences", 2, "--verify", stdin=DOC.encode())["sentences"]


@pytest.mark.parametrize("name", ["running_head.pdf", "talk.srt", "reply.eml", "paper.tex", "code.md", "boiler.txt"])
def test_a_file_gets_the_commands_row(url, cli, name):
    reply = upload(url, [("document", name, (CASES / name).read_bytes())], sentences=2, focus="")
    assert reply.json == command(cli, CASES / name, "--sentences", 2) | {"id": name}
    schemas.SummaryRow.model_validate(reply.json)


def test_several_documents_get_one_digest(url, cli):
    Path("a.txt").write_text(DOC)
    Path("b.txt.gz").write_bytes(gzip.compress(OTHER.encode()))
    expected = command(cli, "a.txt", "b.txt.gz", "--together", "--words", 30)
    assert {each["source"] for each in expected["sentences"]} == {0, 1}
    files = [("documents", name, Path(name).read_bytes()) for name in ("a.txt", "b.txt.gz")]
    assert upload(url, files, words=30).json == expected
    assert post(url, documents=[DOC, OTHER], words=30).json | {"sources": expected["sources"]} == expected


def test_a_table_is_a_set_and_no_single_document(url):
    table = write_rows(Path("rows.jsonl"), [{"id": "x", "text": DOC}, {"id": "y", "text": OTHER}]).read_bytes()
    assert upload(url, [("documents", "rows.jsonl", table)]).json["sources"] == ["x", "y"]
    reply = upload(url, [("document", "rows.jsonl", table)])
    assert reply.status == 422 and "a table of several documents" in reply.json["detail"]


def test_the_page_gets_a_digest_of_a_table(url):
    table = f'text\n"{DOC}"\n"{OTHER}"\n'.encode()
    answer = upload(url, [("document", "rows.csv", table)], path="/view").json
    assert answer["row"]["sources"] == ["rows.csv: 1", "rows.csv: 2"]
    assert "One digest of the 2 rows of rows.csv" in answer["page"]


@pytest.mark.parametrize("path", ["/summarize", "/view"])
def test_a_tables_column_is_chosen_by_a_step_that_a_client_can_take(url, path):
    def reply(header):
        return upload(url, [("document", "a.csv", f'{header}\nAnn,"{DOC}"\n'.encode())], path=path)

    for header in ("who,remarks", "body,text"):
        detail = reply(header).json["detail"]
        assert detail.startswith("a.csv") and detail.endswith("no other, is named 'document'.")
    assert reply("body,document").status == 200


def test_files_with_one_name_are_told_apart(url):
    names = ["x/a.txt", "y/a.txt", "a (2).txt", "a.txt", "b.txt.gz", "b.txt.gz"]
    files = [("documents", name, (gzip.compress if "gz" in name else bytes)(DOC.encode())) for name in names]
    expected = ["a.txt", "a (3).txt", "a (2).txt", "a (4).txt", "b.txt.gz", "b (2).txt.gz"]
    assert upload(url, files).json["sources"] == expected


def test_the_page_gives_warnings_first_and_that_of_the_focus_before_the_others(url):
    paper = f"{DOC}\n\n\\input{{more}}".encode()
    answer = upload(url, [("document", "paper.tex", paper)], path="/view", focus="volcanoes", sentences=1).json
    focus, unread = answer["row"]["warnings"]
    assert "'volcanoes'" in focus and "paper.tex takes in more" in unread
    assert answer["text"] == f"Warning: {focus}\n\nWarning: {unread}\n\nThe document doesn't answer this: volcanoes\n"
    assert answer["page"].index("does not mention") < answer["page"].index("takes in") < answer["page"].index("<ol")


def test_another_encoding_is_named_and_never_guessed(url):
    files = [("document", "a.txt", "The café shut.".encode("cp1252"))]
    assert "is not utf-8 text" in upload(url, files).json["detail"]
    assert upload(url, files, encoding="cp1252").json["summary"] == "The café shut."


def test_a_file_without_a_real_name_is_read_by_its_type(url):
    body = f'{FORM_START}; filename="blob"\r\nContent-Type: text/html\r\n\r\n<p><b>{SENTENCES[0]}</b></p>\r\n--b--'
    assert call(url, "/summarize", body, FORM).json["summary"] == SENTENCES[0]


def test_a_trained_model_is_served_from_memory_and_steered(steered, all_forked, cli, clients):
    run, text, limited = steered, TWO_THEMES, summkit.load(steered, overrides={"model.max_sentences": 60})
    with serving(light_app({"mine": limited}, workers=1), all_forked) as url:
        (model,) = call(url, "/models").json
        topics = [None, *range(len(model["topics"]))]
        rows = list(clients.map(lambda topic: post(url, document=text, sentences=2, topic=topic).json, topics))
        refused = post(url, document=text, topic=len(topics))
        cut = post(url, document="The tide rose. " * 91).json["warnings"]
    assert model["name"] == "mine" and "topic" in model["honours"]
    assert [row["topic_words"] for row in rows[1:]] == model["topics"]
    assert len({row["summary"] for row in rows}) > 1
    for topic, row in zip(topics, rows, strict=True):
        flags = ["--sentences", 2, *([] if topic is None else ["--topic", topic])]
        assert row["summary"] == command(cli, "-m", run, *flags, stdin=text.encode())["summary"]
    assert refused.status == 422 and "There is no topic" in refused.json["detail"] and "summkit" not in refused.text
    assert any(each.endswith("To read them all, summarize the document in parts.") for each in cut)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 422, "either `document` or `documents`"),
        ({"document": DOC, "documents": [DOC]}, 422, "only one of them"),
        ({"documents": []}, 422, "is empty"),
        ({"document": SENTENCES}, 422, "`document`: Input should be a valid string"),
        ({"document": DOC, "sentence": 2}, 422, "Did you mean 'sentences'?"),
        ({"document": DOC, "sentences": True}, 422, "`sentences`"),
        ({"document": DOC, "sentences": 0}, 422, "`sentences`"),
        ({"document": DOC, "sentences": 1, "words": 9}, 422, "only one of sentences, words and ratio"),
        ({"document": DOC, "ratio": float("nan")}, 422, "`ratio`"),
        ({"document": DOC, "focus": " "}, 422, "focus is empty"),
        ({"document": DOC, "topic": 1}, 422, "has no topics"),
        ({"document": DOC, "language": "klingon"}, 422, "klingon"),
        ({"document": DOC, "model": "lexrank"}, 422, "no model 'lexrank'"),
        ({"document": "\ud800"}, 422, "no JSON object"),
        ([DOC], 422, "no JSON object"),
        ({"document": "a" * 10_000_001}, 413, "the limit is 10,000,000"),
        ({"documents": ["a"] * 10_001}, 413, "the limit is 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_fields_get_their_cause(url, body, status, cause):
    reply = call(url, "/summarize", json.dumps(body), JSON)
    assert (reply.status, list(reply.json)) == (status, ["detail"])
    assert cause in reply.json["detail"] and SENTENCES[0] not in reply.text


def test_bad_bodies_and_files_get_their_cause(url):
    text = DOC.encode()
    replies = {
        "no JSON object": (422, call(url, "/summarize", "{" * 100_000, JSON)),
        "Send JSON": (415, call(url, "/summarize", DOC, {"Content-Type": "text/plain"})),
        "No boundary": (400, call(url, "/summarize", DOC, {"Content-Type": "multipart/form-data"})),
        "cut short": (400, call(url, "/summarize", f"{FORM_START}\r\n\r\n{DOC}", FORM)),
        "needs its name": (422, call(url, "/summarize", FORM_START.encode() + b"\r\n\r\n%PDF\xe2\r\n--b--", FORM)),
        "not in the URL": (422, call(url, "/summarize?sentences=1", json.dumps({"document": DOC}), JSON)),
        "not a text encoding": (422, upload(url, [("document", "a.txt", text)], encoding="rot13")),
        "a.pdf is damaged": (422, upload(url, [("document", "a.pdf", text)])),
        "Save it as .docx": (422, upload(url, [("document", "a.doc", text)])),
        "not as `attachment`": (422, upload(url, [("attachment", "a.txt", text)])),
        "takes one file": (422, upload(url, [("document", "a.txt", text)] * 2)),
        "only one of them": (422, upload(url, [("document", "a.txt", text)], document=DOC)),
        "`words`": (422, upload(url, [("document", "a.txt", text)], words="many")),
        "passes the limit": (413, upload(url, [("document", "a.txt.gz", gzip.compress(b"a" * 10_000_001))])),
    }
    for cause, (status, reply) in replies.items():
        assert reply.status == status and cause in reply.json["detail"]


def test_an_empty_document_gets_the_commands_warning(url):
    assert post(url, document="").json["warnings"] == ["The document is empty."]


def test_an_upload_never_reaches_the_disk(url, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", None)
    assert upload(url, [("document", "a.txt", DOC.encode() + b" " * 1_500_000)]).status == 200


def test_no_path_in_a_request_is_opened(url, home):
    secret = home / "secret.tex"
    secret.write_text("The password is swordfish, and nobody else knows it.")
    (home / "secret.sty").write_text("\\newcommand{\\word}{swordfish}\n")
    paper = f"\\usepackage{{secret}}{DOC} \\word\n\n\\input{{secret}}\n\n\\input{{{secret}}}".encode()
    (home / "paper.tex").write_bytes(paper)
    assert read_document(home / "paper.tex", "utf-8").text.count("swordfish") == 3
    replies = [
        upload(url, [("document", "paper.tex", paper)], sentences=9),
        *(upload(url, [("document", name, DOC.encode())]) for name in (secret, "secret.tex", "-", "..", "a\0b")),
        post(url, document=str(secret)),
        post(url, document=f"file://{secret}"),
    ]
    assert post(url, document=DOC, model=str(home)).status == 422
    assert call(url, f"/static/..%2F..%2F{secret}").status == call(url, "/static/secret.tex").status == 404
    assert all(reply.status == 200 and "swordfish" not in reply.text for reply in replies)
    assert "takes in secret, which is not read" in replies[0].json["warnings"][0]


def test_an_overview_is_the_commands_row_and_only_the_page_gets_one_unasked(url, cli):
    Path("year.md").write_text(LONG_REPORT)
    files = [("document", "year.md", LONG_REPORT.encode())]
    row = upload(url, files, overview="true").json
    assert row == command(cli, "year.md", "--overview")
    assert len(schemas.SummaryRow.model_validate(row).sections) == 3
    assert "sections" not in upload(url, files).json
    assert upload(url, files, path="/view").json["row"] == row
    assert "sections" not in upload(url, files, path="/view", sentences=2).json["row"]
    for fields in ({"documents": [DOC, OTHER]}, {"document": DOC, "focus": "pump"}):
        refused = post(url, overview=True, **fields)
        assert refused.status == 422 and "An overview tells of one whole document" in refused.json["detail"]


def test_openapi_describes_both_bodies_and_the_row(url):
    described = call(url, "/openapi.json").json
    assert described["paths"].keys() == {"/summarize", "/models", "/health"}
    operation = described["paths"]["/summarize"]["post"]
    as_json, as_form = (each["schema"]["properties"] for each in operation["requestBody"]["content"].values())
    fields = "document documents sentences words ratio focus topic overview language verify model".split()
    assert list(as_json) == fields and list(as_form) == [*fields, "encoding"]
    assert as_form["document"]["format"] == "binary"
    assert {"200", "413", "422", "429"} <= operation["responses"].keys()
    assert {"start", "end", "support", "source"} <= described["components"]["schemas"]["Sentence"]["properties"].keys()


def test_a_chat_model_is_served_beside_others_and_its_failure_is_not_the_clients(url):
    written, failed = (post(url, document=DOC + end, model="chat:mine") for end in ("", " A swordfish came."))
    assert written.json["summary"] == "A pump failed."
    assert failed.status == 502 and "No such key." in failed.json["detail"]
    assert failed.json["detail"].startswith("The text could not be summarized. Try again")
