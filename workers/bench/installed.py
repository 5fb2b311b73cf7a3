"""The size on disk of the package and all that it requires."""

from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement

IMAGE = ("discord", "slack", "matrix")
"""The extras that the image has."""
LEFT_OUT = ("train", "l1", "bench")


def installed_megabytes(extras: Sequence[str]) -> float:
    """An extra that is not installed counts as nothing."""
    # An editable install does not list the package's own files.
    packages = Path(__file__).resolve().parents[2]
    files = {file for name in ("model", "stream", "workers") for file in (packages / name).rglob("*")}
    seen, waiting = set(), [("nativelike", extra) for extra in ("", *extras)]
    while waiting:
        name, extra = wanted = waiting.pop()
        if wanted in seen:
            continue
        seen.add(wanted)
        with suppress(PackageNotFoundError):
            found = distribution(name)
            files |= {Path(file.locate()) for file in found.files or () if name != "nativelike"}
            for needed in map(Requirement, found.requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": extra}):
                    waiting += [(needed.name, own) for own in ("", *needed.extras)]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6
