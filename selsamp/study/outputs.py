"""What a notebook shows: figures, sliders, tables and numbers for its prose.

Each is self-contained HTML, so it looks the same in Jupyter and in the book, and needs no network.
"""

import io
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from selsamp.study.intervals import Estimate

_NOTES: dict[str, str] = {}


def emit(html: str, text: str, /, **record: Any) -> None:
    """Display HTML. The record travels in the output's metadata, where the build finds it."""
    display({"text/html": html, "text/plain": text}, metadata={"selsamp": record}, raw=True)


def inline(text: object) -> str:
    """Text as HTML, with `$...$` marked as mathematics."""
    return re.sub(r"\$(.+?)\$", r'<span class="math">\\(\1\\)</span>', escape(str(text)))


def show(
    fig: Figure, *, caption: str, alt: str, data: pd.DataFrame | None = None, name: str = ""
) -> None:
    """Display a figure and close it.

    `data` is offered as a CSV download. A `name` lets other pages of the book include the figure.
    """
    emit(_figure(_image(fig, alt, dpi=180), caption, data), caption, figure=name)


def slider(
    draw: Callable[[Any], Figure],
    values: Iterable[Any],
    *,
    label: str,
    caption: str,
    alt: str,
    data: pd.DataFrame | None = None,
    name: str = "",
) -> None:
    """Display the figure `draw(value)` for each value, one at a time, with a slider to choose."""
    steps = list(values)
    frames = "".join(
        f'<div class="frame"{" hidden" * (i > 0)}>'
        f"{_image(draw(value), f'{alt} ({label}: {value})', dpi=130)}"
        f'<div style="text-align:center">{inline(label)}: <b>{inline(value)}</b></div></div>'
        for i, value in enumerate(steps)
    )
    move = (
        "this.parentNode.querySelectorAll('.frame').forEach((f, i) => f.hidden = i != this.value)"
    )
    control = (
        f'<input type="range" min="0" max="{len(steps) - 1}" value="0" autocomplete="off" '
        f'aria-label="{escape(label)}" style="width:100%;height:2em" oninput="{move}">'
    )
    emit(_figure(frames + control, caption, data), caption, figure=name)


def table(frame: pd.DataFrame, caption: str = "", format: str | Mapping[Any, str] = ".3g") -> None:
    """Display a table. `format` is for floats and estimates: one for all, or one a column."""

    def text(value: object, column: object) -> str:
        spec = format if isinstance(format, str) else format.get(column, ".3g")
        if value is None or value is pd.NA or value != value:
            return ""
        return f"{value:{spec}}" if isinstance(value, float | Estimate) else str(value)

    cells = frame.astype(object)
    for i, column in enumerate(frame.columns):
        cells.isetitem(i, [text(value, column) for value in cells.iloc[:, i]])
    index = not (isinstance(frame.index, pd.RangeIndex) and frame.index.name is None)
    with pd.option_context("display.max_colwidth", None):
        body = cells.to_html(index=index, border=0)
        plain = cells.to_string(index=index)
    emit(_figure(f'<div style="overflow-x:auto">{body}</div>', caption, None), plain)


def note(key: str, value: object, format: str = "") -> None:
    """Keep a number for `say` to quote."""
    _NOTES[key] = f"{value:{format}}"
    emit("", "", note=key, text=_NOTES[key])


def say(text: str) -> None:
    """Display Markdown, with each `{{key}}` replaced by the number noted under it."""
    display(Markdown(filled(text, _NOTES)))


def filled(text: str, notes: Mapping[str, str]) -> str:
    """The text with its numbers in place."""
    return re.sub(r"\{\{([\w-]+)\}\}", lambda found: notes[found[1]], text)


def _image(fig: Figure, alt: str, dpi: int) -> str:
    picture = io.BytesIO()
    fig.savefig(picture, format="webp", dpi=dpi, facecolor="white", pil_kwargs={"quality": 90})
    plt.close(fig)
    return (
        f'<img src="{_uri("image/webp", picture.getvalue())}" alt="{escape(alt)}" '
        f'width="{fig.get_figwidth() * 105:.0f}" '
        'style="display:block;margin:auto;max-width:100%;height:auto;border-radius:4px">'
    )


def _figure(body: str, caption: str, data: pd.DataFrame | None) -> str:
    words = inline(caption)
    if data is not None:
        data = data.rename(columns={"sem": "standard error", "count": "runs"})
        csv = data.to_csv(index=any(data.index.names), float_format="%.6g").encode()
        words += f' <a download="data.csv" href="{_uri("text/csv", csv)}">Data (CSV)</a>'
    return (
        f'<figure class="selsamp" style="margin:0.5em 0;max-width:46em">{body}'
        f'<figcaption style="margin-top:0.5em;font-size:0.9em">{words}</figcaption></figure>'
    )


def _uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
