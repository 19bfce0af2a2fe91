"""Model cards, archives on a stand-in for the Hub, and what a stranger's archive can't do."""

import base64
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import huggingface_hub
import pytest
import transformers
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

import summkit
from summkit.config.validation import resolve
from summkit.runtime.fetching import FAMILIES_WITH_KERNELS, restore_config, without_outside_files
from summkit.summarizer import Summarizer
from summkit.summarizer.models.archive import save_archive
from summkit.summarizer.models.locations import fingerprint
from summkit.testing.planted import THEMES
from summkit.training.card import write_final_cards
from summkit.training.light.run import LightSetup
from summkit.training.reading import load_experiment
from tests.abstractive.models import abstractor, write_lively_backbone
from tests.abstractive.test_any_family import PLAIN
from tests.docs.pages import blocks_of
from tests.helpers import DOC, metrics
from tests.servers import serving, use_as_hub
from tests.training.test_archive import edit
from tests.training.test_resume import interrupt
from tests.training.test_trackers import NINE_STEPS


def card_of(archive):
    return ModelCard.load(Path(archive, "README.md"))


@pytest.fixture(scope="module")
def light(planted, tmp_path_factory):
    options = {"data": planted, "overrides": {"data.limit": 20}}
    return summkit.train("light", output=tmp_path_factory.mktemp("runs") / "light", **options)


def test_a_card_has_the_runs_facts_and_none_of_its_text_or_paths(trained, planted):
    card, best, scores = card_of(trained.archive), trained.results["best"], trained.results["scores"]
    assert (card.data.library_name, card.data.pipeline_tag, card.data.language) == ("summkit", "summarization", ["en"])
    shown = MarkdownIt().enable("table").render(card.text)
    assert f"stage {best['stage']}, step {best['step']}. Its run finished." in shown
    assert f"The source is {planted.name}," in shown and "| train | 48 |" in card.text
    assert f"| Lead-3 | {scores['lead_3']['rouge1']:.2f} | {scores['lead_3']['rouge2']:.2f} |" in card.text
    assert f"| model | {scores['model']['rouge1']:.2f} |" in card.text
    assert not {word for words in THEMES.values() for word in words} & set(re.findall(r"\w+", card.content))
    assert str(planted.parent) not in card.content.replace("\\", "")


def test_an_interrupted_runs_card_says_so_until_it_finishes(experiment, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt(patch, 6)
        summkit.train(experiment, output="run", overrides=NINE_STEPS)
    (validation,), text = metrics(Path("run"), split="validation"), card_of("run/model").text
    assert "stage supervised, step 4. **Its run had not finished**" in text and "test split" not in text
    assert f"ROUGE-1 {validation['rouge1']:.2f}" in text
    summkit.train(experiment, output="run", overrides=NINE_STEPS, resume=True)
    assert "Its run finished." in card_of("run/model").text


def test_names_stay_text_and_a_teacher_loses_its_path(light, planted):
    name = "a<b>|[c](d): *e.jsonl"
    rows = (json.loads(line)["document"] for line in (planted / "train.jsonl").read_text().splitlines()[:14])
    Path(name).write_text("".join(json.dumps({"document": each}) + "\n" for each in rows))
    card = card_of(summkit.train("light", data=name, teacher=light).archive)
    shown = MarkdownIt().enable("table").render(card.text)
    assert "The source is a&lt;b&gt;|[c](d): *e.jsonl," in shown and "The teacher light wrote" in shown
    assert light.folder.parent.name not in shown and Path.cwd().name not in shown


def test_a_data_set_on_the_hub_gets_its_scores_in_the_front_matter(light, planted):
    run, setup = (
        Path(shutil.copytree(light.folder, "run")),
        LightSetup.read(load_experiment("light", planted).build(), None),
    )
    setup.experiment.data.type, setup.experiment.data.options = "hub", {"name": "lab/notes", "train": "train"}
    write_final_cards(setup, run)
    about = card_of(run / "model").data
    first = about.eval_results[0]
    assert (about.datasets, first.dataset_split, first.metric_name) == (["lab/notes"], "test", "ROUGE-1")
    assert first.metric_value == round(light.results["scores"]["model"]["rouge1"], 2)


def test_editing_a_card_does_not_make_another_model(light):
    before = fingerprint(str(shutil.copytree(light.archive, "copy")))
    Path("copy/README.md").write_text("Mine.")
    assert fingerprint("copy") == before


class Hub:
    """Has one repository, owner/name, and takes uploads to it. `commits` has each one's files."""

    def __init__(self):
        self.commits, self.downloaded, self.is_up = {}, [], True

    def add(self, files):
        self.commits[commit := f"{len(self.commits) + 1:040}"] = files
        return commit

    def __call__(self, request):
        if not self.is_up:
            return None
        path = unquote(urlsplit(request.path).path)
        if request.command == "POST":
            return 200, json.dumps(self._take(path, request)).encode(), {}
        if not (found := re.fullmatch(r"(?:/api/models)?/owner/name/?(\w*)/?([^/]*)/?(.*)", path)):
            return 401, b"", {"X-Error-Code": "RepoNotFound"}
        kind, revision, name = found.groups()
        if (commit := max(self.commits) if revision in ("", "main") else revision) not in self.commits:
            return 404, b"", {"X-Error-Code": "RevisionNotFound"}
        files, headers = self.commits[commit], {"X-Repo-Commit": commit}
        hashes = {each: hashlib.sha1(content).hexdigest() for each, content in files.items()}
        if kind != "resolve":
            tree = [{"type": "file", "path": each, "size": len(files[each]), "oid": hashes[each]} for each in files]
            about = {"id": "owner/name", "sha": commit, "siblings": [{"rfilename": each} for each in files]}
            return 200, json.dumps(tree if kind == "tree" else about).encode(), headers
        if name not in files:
            return 404, b"", headers | {"X-Error-Code": "EntryNotFound"}
        self.downloaded += [name] * (request.command == "GET")
        return 200, files[name], headers | {"ETag": hashes[name]}

    def _take(self, path, request):
        url = f"http://{request.headers['Host']}/owner/name"
        if "/preupload/" in path:
            return {
                "files": [
                    each | {"uploadMode": "regular", "shouldIgnore": False}
                    for each in json.loads(request.body)["files"]
                ]
            }
        if "/commit/" in path:
            sent = [line["value"] for line in map(json.loads, request.body.splitlines()) if line["key"] == "file"]
            commit = self.add({each["path"]: base64.b64decode(each["content"]) for each in sent})
            return {"commitUrl": f"{url}/commit/{commit}", "commitOid": commit}
        return {"url": url}


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def hub(monkeypatch):
    with serving(hub := Hub()) as hub.url:
        use_as_hub(hub.url, monkeypatch)
        yield hub


def test_the_documented_upload_gives_a_model_that_opens_by_name(hub, cli, trained, capsys):
    shutil.copytree(trained.archive, "runs/mine/model")
    _, *arguments = shlex.split(blocks_of("docs/sharing.md", "sh")[0].code)
    settings = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "none", "HF_HUB_OFFLINE": "0", "NO_PROXY": "127.0.0.1"}
    settings |= {f"HF_HUB_DISABLE_{name}": "1" for name in ("UPDATE_CHECK", "TELEMETRY", "XET")}
    subprocess.run([Path(sys.executable).with_name("hf"), *arguments], env=os.environ | settings, check=True)
    assert list(hub.commits.values()) == [files_of(trained.archive)]

    expected = trained.load().summarize(DOC).text
    assert summkit.load("owner/name").summarize(DOC).text == expected
    usage = [each.content for each in MarkdownIt().parse(card_of(trained.archive).text) if each.type == "fence"]
    Path("report.txt").write_text(DOC)
    assert cli(*shlex.split(usage[0])[1:]).out.split() == expected.split()
    exec(usage[1], {})
    assert capsys.readouterr().out == "The text of your document.\n"


def test_revisions_the_cache_and_a_local_folder(hub, light, trained, monkeypatch, capsys):
    def kind(name):
        return type(summkit.load(name)).__name__

    first = hub.add(files_of(light.archive) | dict.fromkeys(["plugin.py", "pytorch_model.bin", "a.jsonnet"], b"x"))
    assert kind("owner/name") == "Light"
    assert sorted(hub.downloaded) == sorted(path.name for path in light.archive.glob("*.json"))
    hub.add(files_of(trained.archive))
    assert (kind("owner/name"), kind(f"owner/name@{first}")) == ("NeuralExtractive", "Light")
    hub.is_up = False
    assert kind("owner/name") == "NeuralExtractive" and "Using the downloaded copy" in capsys.readouterr().err
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert (kind("owner/name"), kind(f"owner/name@{first}")) == ("NeuralExtractive", "Light")
    shutil.copytree(light.archive, "owner/name")
    assert kind("owner/name") == "Light"


def test_what_cannot_be_opened_says_why(hub, cli, monkeypatch):
    def error(name):
        return cli("summarize", "-", "-m", name, stdin=DOC.encode(), fails=True).err

    hub.add({"config.json": b"{}"})
    assert "none of that name" in error("owner/other")
    assert "no branch, tag or commit 'v9'" in error("owner/name@v9")
    assert "no summkit archive" in error("owner/name@main")
    hub.is_up = False
    assert "it is no folder here, and the Hugging Face Hub gave" in error("owner/name")
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert re.search(r"pip install '?huggingface-hub[>=.\d']*$", error("owner/name"))


def test_a_file_name_cannot_leave_the_download(hub, light):
    hub.add(files_of(light.archive) | {"../../../../outside.json": b"{}"})
    with pytest.raises(summkit.SummkitError, match="Can't load 'owner/name'"):
        summkit.load("owner/name")
    assert not Path("outside.json").exists()


@pytest.mark.parametrize("kind", ["chat", "chat_checkpoint", "checkpoint"])
def test_an_archive_is_no_server_and_no_checkpoint(trained, kind):
    edit(archive := Path(shutil.copytree(trained.archive, "copy")), lambda about: about.update(model={"type": kind}))
    with pytest.raises(summkit.SummkitError, match="is never in an archive"):
        summkit.load(archive)


def test_an_archive_uses_no_model_outside_it_unless_the_user_names_one(light):
    options = {"type": "abstractive", "backbone": str(write_lively_backbone(Path("bart"), "bart"))}
    options |= PLAIN | {"max_source_tokens": 48, "generation": {"max_tokens": 4}}
    model = abstractor(**{key: value for key, value in options.items() if key != "type"})
    save_archive(archive := Path("theirs"), resolve(Summarizer, options), model.assets, model.state_dict(), [])
    assert summkit.load(archive, overrides={"model.extractor": str(light.folder)}).parts[0].location == light.archive
    Path("coverage").mkdir()
    assert summkit.load(archive).parts[0].location == "coverage"
    assert str(Path.cwd()) in (archive / "backbone.json").read_text()  # As the docs warn.
    # A transformers checkpoint in the place of a part could have a pickle.
    shutil.copytree("bart", archive / "parts" / hashlib.sha256(b"inner").hexdigest()[:12])
    for name in (str(light.archive), "owner/name", "chat:any", "inner"):
        edit(archive, lambda about, name=name: about["model"].update(extractor=name))
        with pytest.raises(summkit.SummkitError, match="has no archive of it"):
            summkit.load(archive)


def test_no_config_inside_another_names_code():
    inner = {
        "model_type": "bert",
        "hidden_size": 24,
        "_attn_implementation": "a/b",
        "auto_map": {"AutoModel": "a/b--c.D"},
    }
    config = restore_config({"model_type": "encoder-decoder", "encoder": inner, "decoder": inner})
    assert config.decoder.hidden_size == 24 and not hasattr(config.decoder, "auto_map")
    assert config.decoder._attn_implementation is None
    with pytest.raises(summkit.SummkitError, match="rwkv network downloads code"):
        restore_config({"model_type": "encoder-decoder", "encoder": inner, "decoder": {"model_type": "rwkv"}})


def test_every_family_that_fetches_a_kernel_is_known():
    sources = Path(transformers.__file__).parent.glob("models/*/modeling_*.py")
    found = {path.parent.name for path in sources if re.search(rb"(get|lazy_load)_kernel\(", path.read_bytes())}
    assert found == set(FAMILIES_WITH_KERNELS)


def test_a_stored_tokenizer_opens_no_other_file():
    Path("private").write_text("secret")
    settings = {"gguf_file": "../x", "vocab": str(Path("private").absolute()), "eos_token": "</s>"}
    files = {"a/tokenizer_config.json": base64.b64encode(json.dumps(settings).encode()), "config.json": "e30="}
    ((name, content),) = without_outside_files({"files": files})["files"].items()
    assert (name, json.loads(base64.b64decode(content))) == ("tokenizer_config.json", {"eos_token": "</s>"})
