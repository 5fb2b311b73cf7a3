"""The detector that the settings describe."""

from nativelike.model.detector import Detector
from nativelike.workers.settings import Settings


def detector_for(settings: Settings, kind: type[Detector] = Detector) -> Detector:
    return kind.load(settings.model, settings.device, settings.threads, settings.preparers)
