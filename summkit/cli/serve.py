"""summkit serve"""

from typing import Any

from summkit.cli.options import ACCESS, MODEL, Endpoint, add_flags, flag

_SERVER = {
    "models": flag(list[str], "MODEL", "Repeatable; the first is the default. [default: coverage]", "-m", "--model"),
    **ACCESS,
    "workers": flag(int, "N", "Processes for each model, each with a copy. [default: 2]", min=1),
    "max_megabytes": flag(float, "MB", "The largest request. [default: 50]"),
    "max_queue": flag(int, "N", "The most requests at a time. [default: 256]", min=1),
    "max_seconds": flag(float, "S", "The longest that a request may run. [default: 600]"),
    "verifier": flag(str, "MODEL", "Another entailment model for verify."),
    "endpoint": Endpoint,
}


@add_flags(_SERVER, MODEL)
def serve(**keywords: Any) -> None:
    """Summarize over HTTP, with a page to try it on."""
    from summkit import server

    server.serve(**keywords)
