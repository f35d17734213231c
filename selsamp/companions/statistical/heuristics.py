"""Two rules of thumb that the conference paper sets against choosing by expected variance."""

from selsamp.strategies.base import Choice, Request
from selsamp.strategies.random import Random

CANDIDATES = 64  # for each point asked


def least_support(request: Request) -> Choice:
    """Ask where a local regressor's examples weigh least. A batch is not spread out."""
    if not len(request.y):
        return Random()(request)
    points = request.draw(CANDIDATES * request.n)
    return Choice(request.learner.support(points).argsort()[: request.n])


def most_sensitive(request: Request) -> Choice:
    """Ask where a local regressor's prediction would follow a new label most closely."""
    if not len(request.y):
        return Random()(request)
    points = request.draw(CANDIDATES * request.n)
    return Choice((-request.learner.sensitivity(points)).argsort()[: request.n])
