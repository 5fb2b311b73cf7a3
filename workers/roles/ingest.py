from nativelike.workers.runtime import Role
from nativelike.workers.settings import Settings
from nativelike.workers.sources import configured_sources, ingest_role


def roles(settings: Settings) -> list[Role]:
    return [ingest_role(name, settings) for name in configured_sources(settings)]
