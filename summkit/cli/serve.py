"""summkit serve"""

from typing import Annotated

import typer

from summkit.cli import options


def serve(
    models: Annotated[
        list[str] | None,
        typer.Option(
            "-m", "--model", metavar="MODEL", help="Repeatable; the first is the default. [default: coverage]"
        ),
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8000,
    token: Annotated[
        str | None, typer.Option(metavar="SECRET", help="What clients must send. Safer: set $SUMMKIT_TOKEN.")
    ] = None,
    no_token: Annotated[bool, typer.Option("--no-token", help="Let anyone who can reach it use it.")] = False,
    allow_hosts: Annotated[
        list[str] | None, typer.Option("--allow-host", metavar="NAME", help="A name that clients use. Repeatable.")
    ] = None,
    workers: Annotated[int, typer.Option(min=1, metavar="N", help="Processes for each model, each with a copy.")] = 2,
    max_megabytes: Annotated[float, typer.Option(metavar="MB", help="The largest request.")] = 50,
    max_queue: Annotated[int, typer.Option(min=1, metavar="N", help="The most requests at a time.")] = 256,
    max_seconds: Annotated[float, typer.Option(metavar="S", help="The longest that a request may run.")] = 600,
    verifier: Annotated[str | None, typer.Option(metavar="MODEL", help="Another entailment model for verify.")] = None,
    endpoint: options.Endpoint = None,
    assignments: options.Set = None,
    plugins: options.Plugin = None,
    device: options.Device = None,
    precision: options.Precision = None,
) -> None:
    """Summarize over HTTP, with a page to try it on."""
    from summkit import server

    server.serve(
        models or (),
        host=host,
        port=port,
        token=token,
        no_token=no_token,
        allow_hosts=allow_hosts or (),
        workers=workers,
        max_megabytes=max_megabytes,
        max_queue=max_queue,
        max_seconds=max_seconds,
        verifier=verifier,
        endpoint=endpoint,
        overrides=options.overrides(assignments),
        plugins=plugins or (),
        **options.given(device=device, precision=precision),
    )
