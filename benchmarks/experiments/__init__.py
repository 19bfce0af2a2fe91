"""Some bundled experiments as JSON, for a machine without Jsonnet. `python -m benchmarks.experiments` renews them."""

from pathlib import Path

NAMES = ("flow_bart_small", "recommended", "tae_tr_cnndm")


def bundled(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.json")
