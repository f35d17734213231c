"""How the next points are chosen."""

from importlib import import_module

from selsamp.strategies.base import Choice, Request, Strategy

__all__ = ["Choice", "Request", "Strategy", "lookup"]

_CLASSES = {
    "random": "Random",
    "filter": "Filter",
    "margin": "Margin",
    "diverse": "Diverse",
    "spread": "Spread",
    "variance": "ExpectedVariance",
}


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
