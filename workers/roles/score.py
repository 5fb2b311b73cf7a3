from nativelike.workers.runtime import Role
from nativelike.workers.score import score_role
from nativelike.workers.settings import Settings


def roles(settings: Settings) -> list[Role]:
    return [score_role()]
