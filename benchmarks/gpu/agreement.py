"""A whole run of `recommended`, without word2vec, on a GPU and on the CPU. Then the GPU's model on both."""

import sys
import time

import summkit
from benchmarks.experiments import bundled
from benchmarks.gpu.rows import show
from benchmarks.gpu.training import parser_of
from summkit.training.reading import load_experiment
from summkit.training.train import set_up

_MOST_ROUGE_GAP = 1.0
_LEAST_SHARE_ALIKE = 0.99


def main() -> None:
    options = parser_of(__doc__).parse_args()
    overrides = {"model.word2vec": None, "fall_back": False}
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
        show(
            f"`recommended`, whole, on {run.results['hardware']}",
            f"ROUGE {rouge}, in {time.monotonic() - started:.0f} s",
        )

    texts = [document.text for document in setup.corpus.documents("test")]
    models = (summkit.load(options.folder / "0", device=device) for device in devices)
    alike = sum(a.text == b.text for a, b in zip(*(each.summarize_many(texts) for each in models), strict=True))
    show("the first of those models, on both", f"the same summary for {alike} of {len(texts)} documents")
    if abs(scores[0]["rouge1"] - scores[1]["rouge1"]) > _MOST_ROUGE_GAP or alike < _LEAST_SHARE_ALIKE * len(texts):
        sys.exit("The two disagree.")


if __name__ == "__main__":
    main()
