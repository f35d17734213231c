"""The sizes of problem that the committee takes, and that each family takes part in."""

from math import inf

MOST_COLUMNS = 10_000
MOST_CLASSES = 500
FEW_CLASSES = 4
SOME_CLASSES = 10
FEW_COLUMNS = 16
WIDE = 32  # in fewer columns the labels reach the neighbours without help

#: The most columns and classes for a family. Beyond them it is slow, and wins no votes.
REACH = {
    "smooth": (1000, inf),
    "rough": (250, inf),
    "clusters": (1000, inf),
    "networks": (100, SOME_CLASSES),
    "trees": (inf, 64),
    "boosting": (inf, 16),
    "shapes": (100, SOME_CLASSES),
}


def check_size(columns: int, classes: int) -> None:
    """Refuse a problem that is too large."""
    if columns > MOST_COLUMNS:
        raise ValueError(
            f"SGCommittee takes at most {MOST_COLUMNS:,} dense columns, and was given {columns:,}. "
            "Pass them to Pool as sparse features, or reduce them first, as with TruncatedSVD."
        )
    if classes > MOST_CLASSES:
        raise ValueError(
            f"SGCommittee takes at most {MOST_CLASSES} classes, and the labels have {classes:,}. "
            "If they are measurements use a regressor; otherwise merge some, or pass a classifier."
        )


def class_by_class(columns: int, classes: int) -> bool:
    """Whether each class gets a model of its own against the rest, which is sharper but slower."""
    return classes <= (SOME_CLASSES if columns <= FEW_COLUMNS else FEW_CLASSES)


def suits(family: str, columns: int, classes: int) -> bool:
    """Whether a family takes part in a problem of this size."""
    most_columns, most_classes = REACH.get(family, (inf, inf))
    fits = columns <= most_columns and classes <= most_classes
    fits &= family != "clusters" or columns > WIDE
    return fits and (family != "shapes" or class_by_class(columns, classes))
