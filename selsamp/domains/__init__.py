"""Where unlabelled points come from."""

from selsamp.domains.base import Domain
from selsamp.domains.box import Box
from selsamp.domains.distribution import Distribution
from selsamp.domains.pool import Pool
from selsamp.domains.stream import Stream

__all__ = ["Box", "Distribution", "Domain", "Pool", "Stream"]
