from nativelike.workers.runtime import Role
from nativelike.workers.settings import Settings


def roles(settings: Settings) -> list[Role]:
    from nativelike.workers.server.process import server_role

    return [server_role()]
