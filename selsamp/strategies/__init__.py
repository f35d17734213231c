"""How the next points are chosen."""

from importlib import import_module
from typing import Any

from selsamp.learners.fitted import last_step
from selsamp.strategies.base import Choice, Request, Strategy

__all__ = ["Choice", "Request", "Strategy", "check_needs", "lookup"]

_CLASSES = {
    "random": "Random",
    "filter": "Filter",
    "margin": "Margin",
    "diverse": "Diverse",
    "spread": "Spread",
    "variance": "ExpectedVariance",
    "boundary": "Boundary",
}
_SCORES = ("predict_proba", "decision_function")
_NEEDS = {
    "Filter": ("in_doubt", *_SCORES),
    "Margin": _SCORES,
    "Diverse": ("doubt", "in_doubt", *_SCORES),
    "Seek": ("predict_proba",),
    "ExpectedVariance": ("expected_variance",),
    "Boundary": ("predict_value",),
}


def check_needs(strategy: Strategy, learner: Any) -> None:
    """Refuse a learner that lacks what one of the package's strategies will ask of it."""
    own = type(strategy).__module__.startswith(__name__)
    needs = _NEEDS.get(type(strategy).__name__, ()) if own else ()
    if needs and not any(hasattr(last_step(learner), name) for name in needs):
        raise TypeError(
            f"The strategy {strategy} needs a learner with {' or '.join(needs)}, which {learner!r} "
            'lacks. Choose another learner, or the strategy "spread" or "random".'
        )


def lookup(strategy: str | Strategy) -> Strategy:
    """The strategy of that name with its default settings, or the strategy itself."""
    if callable(strategy) and not isinstance(strategy, type):
        return strategy
    if not isinstance(strategy, str) or strategy not in _CLASSES:
        raise ValueError(
            f"Unknown strategy {strategy!r}. Choose one of {list(_CLASSES)}, or pass an instance "
            "such as Margin(candidates=50_000)."
        )
    return getattr(import_module(f"{__name__}.{strategy}"), _CLASSES[strategy])()
