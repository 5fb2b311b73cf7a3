import logging
from collections import Counter
from collections.abc import Iterable
from typing import Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.workers.cli import options
from nativelike.workers.cli.doctor import Finding

COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(
    skip_model: Annotated[bool, typer.Option("--skip-model", help="For a machine that does no scoring.")] = False,
    model: options.Model = None,
    device: options.Device = None,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Check the settings, Redis, each service's credentials, the model and the device, and say how to fix faults."""
    from nativelike.workers.cli.doctor.model import check_model
    from nativelike.workers.cli.doctor.services import check_service, configured_services
    from nativelike.workers.cli.doctor.settings import check_settings
    from nativelike.workers.cli.doctor.store import check_store

    settings = options.load_settings(config, set_, model=model, device=device, redis_url=redis_url)
    # The client libraries would log each attempt that a finding sums up.
    logging.basicConfig(handlers=[logging.NullHandler()])
    checks = {"settings": check_settings(settings, config), "redis": check_store(settings)}
    checks |= {name: check_service(settings, name) for name in configured_services(settings)}
    if not skip_model:
        checks["model"] = check_model(settings)
    levels: Counter[str] = Counter()
    for subject, check in checks.items():
        for finding in _completed(check):
            levels[finding.level] += 1
            typer.echo(f"{typer.style(f'{finding.level:4}', COLOURS[finding.level])}  {subject:8}  {finding.text}")
    if faults := levels["fail"]:
        raise NativelikeError(f"{faults} {'fault' if faults == 1 else 'faults'} to fix")


def _completed(check: Iterable[Finding]) -> Iterable[Finding]:
    try:
        yield from check
    except NativelikeError as error:
        yield Finding("fail", str(error))
