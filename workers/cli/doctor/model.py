"""Whether the model loads and scores on the chosen device."""

from collections.abc import Iterator

from nativelike.model import NativelikeError
from nativelike.model.errors import ModelError
from nativelike.workers.cli.doctor import Finding
from nativelike.workers.runtime.logs import describe
from nativelike.workers.settings import Settings


def check_model(settings: Settings) -> Iterator[Finding]:
    from nativelike.workers.settings.detector import detector_for

    try:
        detector = detector_for(settings)
        detector.warm_up()
    except ModelError as error:
        remedy = "correct or unset the setting `model`" if settings.model else "install nativelike again"
        yield Finding("fail", f"{error}: {remedy}")
    except NativelikeError as error:
        yield Finding("fail", f"{error}: set device to auto or cpu")
    except RuntimeError as error:
        yield Finding("fail", f"scoring failed with {describe(error)}: check the GPU's driver, or set device to cpu")
    else:
        yield Finding("ok", f"version {detector.version} scores on {detector.device}")
        if detector.fell_back:
            yield Finding("warn", "the tuned path failed its check, so scoring is slower: update torch and the driver")
