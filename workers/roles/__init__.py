"""What `run` starts. Each module here has `roles(settings)`: those of its roles that the settings call for.

A module whose roles are not called for must return quickly, importing nothing heavy or optional.
"""

import importlib
import pkgutil

from nativelike.workers.runtime import Role
from nativelike.workers.settings import Settings


def configured_roles(settings: Settings) -> list[Role]:
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return [role for module in modules for role in module.roles(settings)]
