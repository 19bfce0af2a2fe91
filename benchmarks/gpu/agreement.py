"""A whole run of `recommended`, without word2vec, on a GPU and on the CPU. Then the GPU's model on both."""

import argparse
import sys
import time
from pathlib import Path

import summkit
from benchmarks.experiments import bundled
from summkit.training.reading import load_experiment
from summkit.training.train import set_up

_MOST_ROUGE_GAP = 1.0
_LEAST_SHARE_ALIKE = 0.99


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--news", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    overrides = {"model.word2vec": None, "seed": options.seed, "fall_back": False}
    overrides |= {"stages.supervised.max_steps": 6} if options.quick else {}
    setup = set_up(load_experiment(bundled("recommended"), options.news, overrides))
    setup.prepare()  # So that neither run's time includes it.
    devices, scores = (options.device, "cpu"), []
    for number, device in enumerate(devices):
        started, output = time.monotonic(), options.folder / str(number)
        run = summkit.train(
            bundled("recommended"), data=options.news, output=output, overrides=overrides | {"device": device}
        )
        scores.append(run.results["scores"]["model"])
        rouge = " / ".join(f"{scores[-1][name]:.2f}" for name in ("rouge1", "rouge2", "rougeLsum"))
        print(f"On {run.results['hardware']}: ROUGE {rouge}, in {time.monotonic() - started:.0f} seconds.")

    texts = [document.text for document in setup.corpus.documents("test")]
    models = (summkit.load(options.folder / "0", device=device) for device in devices)
    alike = sum(a.text == b.text for a, b in zip(*(each.summarize_many(texts) for each in models), strict=True))
    print(f"The first model gives the same summary on both for {alike} of {len(texts)} documents.")
    if abs(scores[0]["rouge1"] - scores[1]["rouge1"]) > _MOST_ROUGE_GAP or alike < _LEAST_SHARE_ALIKE * len(texts):
        sys.exit("The two disagree.")


if __name__ == "__main__":
    main()
