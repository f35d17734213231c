"""From a journal back to a study's state, checked against the domain and task as they are now."""

from collections import Counter
from typing import Any

import pandas as pd

from selsamp.domains.base import NO_ROW, Domain, MismatchError
from selsamp.storage.journal import Event, Journal
from selsamp.storage.state import State
from selsamp.tasks import Task, make_task


def last_setup(journal: Journal) -> Event:
    """The domain and task under which the journal was last written."""
    setups = [journal.header, *(e for e in journal.events if e.get("event") == "setup")]
    return {key: setups[-1][key] for key in ("domain", "task")}


def replay(journal: Journal, domain: Domain, settings: dict[str, Any]) -> State:
    """The state after the journal's events. Its classes or threshold hold unless others are set."""
    recorded = last_setup(journal)
    earlier = recorded["task"]
    unset = settings["classes"] is None and settings["threshold"] is None
    declared = "classes" in earlier and not settings["values"]
    inherits = unset and (declared or "threshold" in earlier)
    state = State(make_task(**earlier if inherits else settings), domain.width)
    try:
        domain.check(recorded["domain"])
        _apply(journal, domain, state)
        if earlier != state.task.describe():
            _check_answers(state, make_task(**earlier))
    except MismatchError as error:
        raise ValueError(
            f"The journal {journal.path} is from another domain or task: {error}. Open it as it "
            "was started, or start a new journal and bring the labels over with add."
        ) from None
    return state


def _apply(journal: Journal, domain: Domain, state: State) -> None:
    names = {str(name): name for name in domain.columns}
    columns, asked = journal.header["domain"]["columns"], False
    for number, event in enumerate(journal.events, start=2):
        try:
            points = None
            if event["event"] == "setup":
                columns = event["domain"]["columns"]
            elif "points" in event:
                header = [names.get(column, column) for column in columns]
                table = pd.DataFrame(event["points"], columns=header, dtype=object)
                points = domain.restore(table, event["ids"], event["rows"])
                asked = asked or any(row != NO_ROW for row in event["rows"])
            state.apply(event, points)
        except MismatchError:
            raise
        except (LookupError, TypeError, ValueError) as error:
            raise ValueError(
                f"Line {number} of the journal {journal.path} is damaged, or does not fit this "
                f"domain ({error}). Mend it, or restore the file from a copy."
            ) from error
    if asked and all(query.row == NO_ROW for query in state.queries):
        raise MismatchError("none of the ids that it asked about is in this pool")


def _check_answers(state: State, earlier: Task) -> None:
    """Refuse a new task under which an answer would stop being a label."""
    for query in state.queries:
        if query.answer is not None and query.label is None:
            (label,) = earlier.read([query.answer], "oracle", Counter())
            if not isinstance(label, ValueError):
                raise MismatchError(f"its label for {query.id!r} would be lost. {query.error[:-1]}")
