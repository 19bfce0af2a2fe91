import sys

import pytest

from summkit.config import Component, Configurable, Count, Spec
from summkit.config.builtins import KINDS
from summkit.config.registry import base_class
from summkit.config.validation import resolve
from summkit.runtime.errors import ConfigError


class Wheel(Component):
    kind = "wheel"


@Wheel.register("spoked")
class Spoked(Wheel):
    def __init__(self, axle: int, *, spokes: Count = 32, width: float = 2.0):
        self.axle, self.spokes, self.width = axle, spokes, width


@Wheel.register("disc")
class Disc(Wheel):
    def __init__(self, axle: int, width: float = 3.0):
        self.width = width


@Wheel.register("studded")
class Studded(Spoked):
    def __init__(self, axle: int, *, studs: int, **common):
        super().__init__(axle, **common)


class Cart(Configurable):
    def __init__(
        self, *, name: str = "cart", front: Spec[Wheel] = Spec("spoked", spokes=8), spares: list[Spec[Wheel]] = ()
    ):
        self.front = front.build(7)


def problems(config, overrides=None):
    with pytest.raises(ConfigError) as raised:
        resolve(Cart, config, overrides)
    return raised.value.problems


def test_the_parent_passes_sizes_and_the_config_passes_options():
    front = resolve(Cart, {"front": {"width": 5}}).build().front
    assert (front.axle, front.spokes, front.width) == (7, 8, 5.0)


def test_the_resolved_config_is_complete_and_resolves_to_itself():
    config = resolve(Cart, {"spares": ["disc"]}).config()
    assert config == {
        "name": "cart",
        "front": {"type": "spoked", "spokes": 8, "width": 2.0},
        "spares": [{"type": "disc", "width": 3.0}],
    }
    assert resolve(Cart, config).config() == config


def test_every_mistake_is_reported_with_its_path():
    found = problems({"nmae": "x", "front": {"spokes": 0, "width": True, "axle": 1}, "spares": ["dsic", "studded", 3]})
    by_path = dict(problem.split(": ", 1) for problem in found)
    assert by_path.keys() == {
        "nmae",
        "front.spokes",
        "front.width",
        "front.axle",
        "spares.0.type",
        "spares.1.studs",
        "spares.2",
    }
    assert "Did you mean 'name'?" in by_path["nmae"]
    assert "Did you mean 'disc'?" in by_path["spares.0.type"]
    assert "required" in by_path["spares.1.studs"]


def test_keyword_arguments_inherit_the_base_class_options():
    assert resolve(Wheel, {"type": "studded", "studs": 1, "spokes": 3}).build(0).spokes == 3


def test_a_dotted_type_imports_nothing(tmp_path, monkeypatch):
    (tmp_path / "never_imported.py").write_text("class Thing: pass")
    monkeypatch.syspath_prepend(tmp_path)
    assert "unknown wheel" in problems({"front": "never_imported.Thing"})[0]
    assert "never_imported" not in sys.modules


def test_changing_a_type_drops_only_what_it_lacks(capsys):
    config = {"front": {"type": "spoked", "spokes": 3, "width": 9}}
    assert resolve(Cart, config, {"front.type": "disc"}).config()["front"] == {"type": "disc", "width": 9}
    assert "Dropped front.spokes" in capsys.readouterr().err


@pytest.mark.parametrize("order", [1, -1])
def test_an_option_set_by_hand_is_never_dropped(order):
    overrides = dict([("front.spokes", 4), ("front.type", "disc")][::order])
    assert problems({"front": {"type": "spoked", "spokes": 3}}, overrides)[0].startswith("front.spokes: unknown")


def test_an_override_reaches_into_a_default_or_a_bare_name():
    assert resolve(Cart, {}, {"front.width": 1}).config()["front"] == {"type": "spoked", "spokes": 8, "width": 1}
    assert resolve(Cart, {"front": "disc"}, {"front.width": 1}).config()["front"] == {"type": "disc", "width": 1}


@pytest.mark.parametrize(
    "key", ["colour", "front.colour", "name.first", "spares.4.width", "front.width.x", "front..width"]
)
def test_an_unknown_key_is_an_error(key):
    assert len(problems({"spares": [], "front": {"width": 1}}, {key: 1})) == 1


@pytest.mark.parametrize("kind", KINDS)
def test_every_listed_builtin_is_registered_where_the_table_says(kind):
    base = base_class(kind)
    assert base.kind == kind
    for name, module in KINDS[kind].modules.items():
        assert base.by_name(name).__module__ == f"summkit.{module}"
