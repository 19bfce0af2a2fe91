import gc
import io
import json
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

import summkit
from tests.shortcuts import take_shortcuts
from tests.startup.fork_server import EVERY_PROGRAM

# Libraries read these once, when they are imported, so nothing above may import them.
assert not {"torch", "huggingface_hub"} & sys.modules.keys()
CACHES = tempfile.TemporaryDirectory(prefix="summkit-tests-")
os.environ.update(SUMMKIT_CACHE=f"{CACHES.name}/cache", HF_HOME=f"{CACHES.name}/hub")
os.environ["SUMMKIT_EMBEDDER"] = "none"  # A focus would download its models.
os.environ["OMP_NUM_THREADS"] = "1"  # The models are tiny, and more threads only wait for each other.
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # Where a trial has two anyway, they would spin for the busy other core.
# In the processes that start from here on, glibc takes memory in huge pages and keeps it, which spares page faults.
MALLOC = {"hugetlb": 1, "top_pad": 2**26, "mmap_threshold": 2**25, "trim_threshold": 2**30, "tcache_count": 1000}
os.environ.setdefault("GLIBC_TUNABLES", ":".join(f"glibc.malloc.{name}={value}" for name, value in MALLOC.items()))
os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] = "20000"  # It compiles a kernel for each shape, and would keep 1,024.
os.environ["HF_DEACTIVATE_ASYNC_LOAD"] = "1"  # Threads that load tiny weights only wait for each other, too.
STARTUP = str(Path(__file__).with_name("startup"))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), STARTUP]))
gc.set_threshold(100_000)  # As in startup/sitecustomize.py.

FORKED_MODULES = """
ray.dashboard.utils ray.train.torch torch._dynamo torch.utils.tensorboard transformers.models.bart.modeling_bart
summkit.abstractive.model summkit.api.jobs.run summkit.api.training summkit.cli.main summkit.extractive.model
summkit.training.distributed.maps summkit.training.distributed.process_group summkit.training.distributed.tuner
IPython pyarrow.dataset pyarrow.json pycld2 pydantic.v1 ray.autoscaler.sdk ray.dag.compiled_dag_node starlette.requests
""".split()
COSTLY_FIXTURES = {"forked", "steered"}
QUICK_FOLDERS = {"config", "documents", "languages", "metrics", "report", "runtime", "text"}


def pytest_collection():
    """Not on import, since pytest-xdist starts its processes only after that, from one that collects nothing."""
    with suppress(ImportError):  # The GPU tests run without it.
        with pytest.MonkeyPatch.context() as patch:  # pytest would take a second to rewrite the library's asserts.
            patch.setattr(sys, "meta_path", [each for each in sys.meta_path if "pytest" not in each.__module__])
            from hypothesis import settings

        settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
        settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process runs the tests that start Ray, so that two Rays never compete, and those with a costly fixture.

    Both share out the other files. The quick ones come last, so that the processes end together.
    """
    for item in items:
        together = item.path.parent.name == "distributed" or COSTLY_FIXTURES & set(item.fixturenames)
        item.add_marker(pytest.mark.xdist_group("together" if together else item.path.stem))
    items.sort(key=lambda item: (item.path.parent.name != "distributed", item.path.parent.name in QUICK_FOLDERS))


def pytest_collection_finish():
    gc.freeze()  # What has been imported lives for good, and each full collection would take a second to see that.


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs a GPU")


@pytest.fixture(scope="session", autouse=True)
def shortcuts():
    with pytest.MonkeyPatch.context() as patch:
        take_shortcuts(patch)
        yield


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own would list the folders of all earlier tests, to number this one."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def forked():
    """The environment in which summkit's commands and Ray's workers start with their imports done."""
    from tests.distributed.commands import fork_server

    with fork_server(FORKED_MODULES) as environment:
        yield environment


@pytest.fixture(scope="session")
def all_forked(forked):
    """The environment in which every Python process does so."""
    return forked | {EVERY_PROGRAM: "1"}


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    from summkit.testing import write_planted_corpus

    return write_planted_corpus(tmp_path_factory.mktemp("planted"))


@pytest.fixture(scope="session")
def experiment(planted, tmp_path_factory):
    from summkit.testing import tiny_experiment

    path = tmp_path_factory.mktemp("experiment") / "tiny.json"
    path.write_text(json.dumps(tiny_experiment(planted)))
    return path


@pytest.fixture(scope="session")
def trained(experiment, tmp_path_factory):
    """A run that has learned the planted task."""
    overrides = {"stages.supervised": {"epochs": 20, "optimizer.lr": 0.02, "validate_every": 20}}
    return summkit.train(experiment, output=tmp_path_factory.mktemp("runs") / "tiny", overrides=overrides)


@pytest.fixture(scope="session")
def themed(tmp_path_factory):
    from summkit.testing import write_planted_corpus

    return write_planted_corpus(tmp_path_factory.mktemp("themed"), train=192)


@pytest.fixture(scope="session")
def steered(themed, tmp_path_factory):
    """The bundled experiment, with a topic for each theme."""
    from tests.helpers import SMALL

    overrides = SMALL | {"model.topic_model.topics": 3, "stages.topics.epochs": 10}
    overrides["stages.supervised"] = {"epochs": 4, "batch_size": 16, "optimizer.lr": 0.02}
    return summkit.train("steered", data=themed, output=tmp_path_factory.mktemp("runs") / "run", overrides=overrides)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process, and check whether it succeeds."""
    from summkit.cli.main import main

    def run(*arguments, stdin=b"", fails=False):
        capsys.readouterr()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stopped:
            main([os.fspath(each) if isinstance(each, os.PathLike) else str(each) for each in arguments])
        out, err = capsys.readouterr()
        assert bool(stopped.value.code) == fails, err
        return SimpleNamespace(out=out, err=err)

    return run
