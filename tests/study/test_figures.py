import io
import re
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from selsamp.study import outputs
from selsamp.study.figures import colour, curves, show, slider, table
from selsamp.study.intervals import Estimate, mean

RESULTS = pd.DataFrame(
    {"method": method, "run": run, "labels": m, "error": (1 + run**2) / m}
    for method in ("SG", "SG, one start", "mine")
    for run in range(3)
    for m in (10, 20)
)


@pytest.fixture
def shown(monkeypatch):
    pages = []
    monkeypatch.setattr(outputs, "display", lambda data, **_: pages.append(data["text/html"]))
    return pages


def test_the_band_is_the_interval_that_claims_use():
    ax = Figure().subplots()
    curves(ax, RESULTS)
    expected = mean([0.1, 0.2, 0.5])
    corners = ax.collections[0].get_paths()[0].vertices
    assert ax.lines[0].get_ydata()[0] == pytest.approx(expected.value)
    assert np.unique(corners[corners[:, 0] == 10, 1]) == pytest.approx(expected[1:])


def test_a_method_keeps_its_colour_and_no_two_lines_look_alike():
    ax = Figure().subplots()
    curves(ax, RESULTS, log=True)
    assert [line.get_color() == colour("SG") for line in ax.lines] == [True, True, False]
    assert len({(line.get_color(), line.get_linestyle()) for line in ax.lines}) == 3
    assert ax.get_ylim()[0] > 0.01  # although the bands reach below zero
    with pytest.raises(ValueError, match="No colour is kept for 'mine'"):
        colour("mine")


def test_a_figure_carries_its_words_as_text_and_its_data_as_csv(shown):
    show(Figure((1, 1)), caption="<b> and $a$", alt='"quoted"', data=RESULTS)
    [html] = shown
    assert r'&lt;b&gt; and <span class="math">\(a\)</span>' in html
    assert 'alt="&quot;quoted&quot;"' in html
    csv = b64decode(re.search(r'text/csv;base64,([^"]+)', html)[1])
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(csv)), RESULTS)


def test_a_slider_starts_with_one_frame_showing(shown):
    slider(lambda _: Figure((1, 1)), range(3), label="m", caption="c", alt="a")
    assert re.findall(r'class="frame"( hidden)?', shown[0]) == ["", " hidden", " hidden"]


def test_a_table_formats_by_column(shown):
    frame = pd.DataFrame({"n": [1200], "x": [0.12345], "e": [Estimate(1, 0, 2)], "gap": [np.nan]})
    table(frame, format={"e": ".1f"})
    assert re.findall("<td>(.*)</td>", shown[0]) == ["1200", "0.123", "1.0 (0.0 to 2.0)", ""]
