"""What the training loop tells whoever is watching."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext

from summkit.runtime import console

_SHOWN = ("loss", "rouge1", "rouge2", "rougeLsum", "sentences", "words", "gate", "encoder_gate", "decoder_gate")
_SHOWN_FOR_TOPICS = ("loss", "topic_kl", "topic_diversity", "topic_spread")


class Monitor:
    """Shows a run on the terminal."""

    def note(self, message: str) -> None:
        console.note(message)

    def warn(self, message: str) -> None:
        self.note(f"Warning: {message}")

    def progress(self, label: str, total: int, done: int) -> AbstractContextManager[Callable[..., None]]:
        return console.progress(label, total, done)

    def wants_stop(self) -> bool:
        """Tell whether to end the run, as a search does with a poor trial. Several workers ask only after a log."""
        return False

    def validated(self, label: str, metrics: Mapping[str, float], best: bool) -> None:
        """Show a validation, once its checkpoint is written."""
        keys = _SHOWN if "rouge" in metrics else _SHOWN_FOR_TOPICS
        figures = [f"{key} {metrics[key]:.2f}" for key in keys if key in metrics]
        self.note("  ".join([label, *figures, *["(best)"] * best]))


class Silent(Monitor):
    def note(self, message: str) -> None:
        pass

    def progress(self, label: str, total: int, done: int) -> AbstractContextManager[Callable[..., None]]:
        return nullcontext(lambda *_, **__: None)
