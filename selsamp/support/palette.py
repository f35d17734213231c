"""One colour for each method and role throughout the book, from Okabe and Ito's and Tol's sets."""

import re

GREY, BLACK, YELLOW = "#6B6B6B", "#000000", "#F0E442"
BLUE, SKY, NAVY, GREEN = "#0072B2", "#56B4E9", "#332288", "#009E73"
ORANGE, VERMILION, PINK, WINE = "#E69F00", "#D55E00", "#CC79A7", "#882255"

#: For series that are no method of the book's, in the order in which they are handed out.
SPARE = [BLUE, VERMILION, GREEN, ORANGE, PINK, SKY, WINE, NAVY, GREY, BLACK]

_NAMES = {
    GREY: ["random", "baseline", "background", "unlabelled"],
    BLACK: ["paper", "actual", "target", "truth", "bound", "limit"],
    YELLOW: ["doubt", "region"],
    BLUE: ["sg", "positive", "network"],
    SKY: ["s", "subset", "diverse", "training"],
    NAVY: ["exact", "selective", "active", "variance", "joint"],
    GREEN: ["committee", "loess", "words"],
    ORANGE: ["naive", "mixture", "links"],
    VERMILION: ["g", "superset", "negative", "test"],
    PINK: ["margin", "popularity"],
    WINE: ["predicted", "query", "queries", "error", "badge"],
}
_COLOURS = {name: value for value, names in _NAMES.items() for name in names}


def known_colour(name: object) -> str | None:
    """The colour of a name's first word, so that "SG, 8 restarts" is drawn like "SG"."""
    return _COLOURS.get(re.split(r"\W", str(name).lower())[0])


def colour(name: str) -> str:
    """The colour of a method ("SG", "random") or of a role in a picture ("positive", "doubt")."""
    if found := known_colour(name):
        return found
    raise ValueError(f"No colour is kept for {name!r}. Use one of {', '.join(sorted(_COLOURS))}.")
