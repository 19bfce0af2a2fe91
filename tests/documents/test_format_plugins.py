"""A file format of the user's own."""

import gzip
import sys
from pathlib import Path

import pytest

import summkit
from summkit import SummkitError
from summkit.config.builtins import FORMAT_SUFFIXES
from summkit.documents import FileFormat, Place
from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from summkit.documents.formats.reading import read_document
from summkit.documents.uploads import read_uploads
from summkit.runtime import plugins
from summkit.runtime.isolation import isolated
from summkit.runtime.remote_call import RemoteCall
from tests.helpers import SENTENCES, blocks, summary_of

PLUGIN = """
from summkit.documents import FileFormat, Place

@FileFormat.register("fountain")
class Fountain(FileFormat):
    '''Reads a screenplay.'''
    suffixes = (".fountain",)
    def read(self, file):
        for page, text in enumerate(file.read_text().split("===\\n"), start=1):
            for line in text.splitlines():
                role = "title" if line.isupper() else "body" if file.with_notes or "[[" not in line else "note"
                yield role, line.strip("[]"), Place(page)
"""
SCRIPT = f"THE PIER\n\n{SENTENCES[0]}\n===\n[[{SENTENCES[2]}]]\n{SENTENCES[1]}\n".encode()


@pytest.fixture(scope="module")
def fountain(tmp_path_factory):
    path = tmp_path_factory.mktemp("plugin") / "fountain.py"
    path.write_text(PLUGIN)
    plugins.load_plugins([path])
    yield path
    del plugins.loaded_files[str(path.resolve())], DOCUMENT_SUFFIXES[".fountain"]


@pytest.fixture
def register(request):
    """Registers a format by its `read` and its suffix, for the length of the test."""
    before = dict(DOCUMENT_SUFFIXES)
    yield lambda read, suffix=".mine": FileFormat.register(request.node.name)(
        type("Mine", (FileFormat,), {"suffixes": (suffix,), "read": read, "__module__": __name__})
    )
    DOCUMENT_SUFFIXES.clear()
    DOCUMENT_SUFFIXES.update(before)


def test_it_is_read_with_the_callers_options(fountain):
    Path("a.FOUNTAIN").write_text(SCRIPT.decode(), encoding="utf-16")
    document = summkit.read("a.FOUNTAIN", encoding="utf-16", with_notes=True)
    assert document.title == "THE PIER"
    assert [block.role for block in document.blocks] == ["title", "body", "body", "body"]


@pytest.mark.parametrize("source", [["a.fountain"], ["a.fountain.gz"], ["folder"], ["--input-format", "fountain"]])
def test_it_is_summarized_from_any_source(cli, fountain, source):
    Path("folder").mkdir()
    for name in ("a.fountain", "a.fountain.gz", "folder/a.fountain"):
        Path(name).write_bytes(gzip.compress(SCRIPT) if name.endswith(".gz") else SCRIPT)
    row = summary_of(cli, *source, "--plugin", fountain, "--sentences", 9, stdin=SCRIPT)
    assert [(each["text"], each["page"]) for each in row["sentences"]] == [(SENTENCES[0], 1), (SENTENCES[1], 2)]


def test_it_reaches_the_process_that_reads_uploads(fountain, monkeypatch):
    monkeypatch.setattr(plugins, "loaded_modules", set())  # Those of other tests would be imported there too.
    monkeypatch.setattr(plugins, "loaded_files", {str(fountain): PLUGIN.encode()})
    example = isolated(RemoteCall(read_uploads, [("a.fountain", SCRIPT)], "utf-8", False, 60).open)
    assert example.document.title == "THE PIER"


def test_it_is_listed_with_the_built_in_ones_though_they_lack_packages(cli, fountain, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    monkeypatch.delitem(sys.modules, "summkit.documents.formats.pdf", raising=False)
    listed = cli("list", "formats")
    assert all(each in listed.out for each in ("fountain: Reads a screenplay.", "markdown: Reads", "pdf (needs more"))
    assert "summkit[documents]" in listed.err


@pytest.mark.parametrize("suffix", [".md", ".rtf", ".rst"])
def test_it_may_take_a_suffix_that_summkit_knows(register, suffix):
    register(lambda self, file: [("code", f" {file.path.name} {file.read_bytes()} "), ("body", " ")], suffix)
    Path(f"a{suffix}").write_text("x")
    assert blocks(f"a{suffix}") == [("code", f"a{suffix} b'x'")]


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (("headline", "Text."), "unknown role 'headline'. Did you mean 'heading'?"),
        ("Text.", r"gave 'Text.', but a block is \(role, text\)"),
        (("body", b"Text."), "but a block is"),
        (("body", "Text.", 3), r"or \(role, text, Place\)"),
        (KeyError("scene"), "failed on a.mine: KeyError: 'scene'"),
        (SummkitError("It has no scenes."), "^It has no scenes.$"),
    ],
    ids=range(6),
)
def test_its_mistakes_are_named(register, block, message):
    def read(self, file):
        yield "body", "All is well so far.", Place(1)
        if isinstance(block, Exception):
            raise block
        yield block

    register(read)
    Path("a.mine").touch()
    with pytest.raises(SummkitError, match=message):
        read_document(Path("a.mine"))


@pytest.mark.parametrize("suffixes", [(), ".mine", ("mine",), (".MINE",), (".a.b",)])
def test_suffixes_that_no_file_would_match_are_refused(suffixes):
    with pytest.raises(SummkitError, match=r"Mine\.suffixes must be a tuple"):
        type("Mine", (FileFormat,), {"suffixes": suffixes})


def test_a_crash_in_its_constructor_is_named(register):
    register(None).__init__ = lambda self: 1 / 0
    with pytest.raises(SummkitError, match=r"failed on a\.mine: ZeroDivisionError"):
        read_document(Path("a.mine"))


def test_the_built_in_formats_have_the_suffixes_that_are_listed_for_them():
    assert {name: FileFormat.by_name(name).suffixes for name in FORMAT_SUFFIXES} == FORMAT_SUFFIXES
