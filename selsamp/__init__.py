"""Selective sampling: pay only for the labels that a learner is in doubt about."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from selsamp.domains import Box, Distribution, Pool, Stream
    from selsamp.learners.committee import SGCommittee
    from selsamp.learners.margins import MarginModel
    from selsamp.learners.naive import NaiveNetwork
    from selsamp.learners.sgnet import SGNetwork
    from selsamp.sampler import SelectiveSampler

__version__ = "0.2.0"
__all__ = [
    "Box",
    "Distribution",
    "MarginModel",
    "NaiveNetwork",
    "Pool",
    "SGCommittee",
    "SGNetwork",
    "SelectiveSampler",
    "Stream",
]

# Each name loads on first use, so that nobody waits for torch or numba without needing them.
_MODULES = {
    "Box": "domains",
    "Distribution": "domains",
    "MarginModel": "learners.margins",
    "NaiveNetwork": "learners.naive",
    "Pool": "domains",
    "SGCommittee": "learners.committee",
    "SGNetwork": "learners.sgnet",
    "SelectiveSampler": "sampler",
    "Stream": "domains",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'selsamp' has no attribute {name!r}")
    return getattr(import_module(f"selsamp.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
