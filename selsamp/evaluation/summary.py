"""A study at a glance, for a notebook. It fits no model."""

from collections import Counter
from contextlib import suppress
from html import escape
from warnings import catch_warnings

from selsamp.evaluation.estimates import Estimate, Sample
from selsamp.learners.model import Model
from selsamp.storage.study import Study

CLASSES = 12


def summary(study: Study, model: Model) -> str:
    """Progress, classes, audited estimates, and why it stopped, as an HTML table."""
    state = study.state
    counts = state.tally.total(), len(state.pending), len(state.failed), len(state.rounds)
    rows = {"Progress": "{} labelled, {} pending, {} failed, in {} round(s)".format(*counts)}
    if state.tally and not model.adapter.regression:
        classes = Counter(map(study.task.outcome, state.tally.elements())).most_common()
        rows["Labels"] = _listed([f"{label}: {count}" for label, count in classes])
    with suppress(ValueError), catch_warnings(action="ignore"):
        sample = Sample(study, model)
        rows["Audited error"] = _percent(sample.error()) + ", out of date" * (not sample.current)
        shares = sample.shares().sort_values("value", ascending=False).itertuples()
        rows["Shares"] = _listed(
            [f"{label}: {_percent(Estimate(*rest))}" for label, *rest in shares]
        )
    if state.stop_reason:
        rows["Stopped"] = state.stop_reason
    cell = '<{0} style="text-align:left">{1}</{0}>'.format
    body = "".join(f"<tr>{cell('th', k)}{cell('td', escape(v))}</tr>" for k, v in rows.items())
    # The classes keep MathJax from reading dollar signs as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'


def _percent(estimate: Estimate) -> str:
    return "{:.1%} (95% interval {:.1%} to {:.1%})".format(*estimate)


def _listed(items: list[str]) -> str:
    return "; ".join(items[:CLASSES]) + f"; and {len(items) - CLASSES} more" * (
        len(items) > CLASSES
    )
