"""The libraries that only some commands need, by the extra that installs them."""

from importlib.util import find_spec

from nativelike.model.errors import NativelikeError

LIBRARIES = {
    "train": ("scipy", "sklearn", "transformers"),
    "l1": ("matplotlib", "scipy", "sklearn", "transformers"),
    "bench": ("matplotlib", "onnx", "onnxruntime", "packaging"),
}


def has(extra: str) -> bool:
    return all(map(find_spec, LIBRARIES[extra]))


def remedy(extra: str) -> str:
    return f"in the project's folder, pip install '.[{extra}]'"


def require(extra: str, subject: str) -> None:
    if not has(extra):
        raise NativelikeError(f"{subject} needs an extra: {remedy(extra)}")
