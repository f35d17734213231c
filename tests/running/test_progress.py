import sys

from selsamp.support.progress import announce, progress


def test_a_notebook_gets_one_bar_at_a_time_and_nothing_pink(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    shown = dict(delay=0, disable=False)
    for _ in progress(range(2), "outer", **shown):
        list(progress(range(2), "inner", **shown))
    list(progress(range(2), "later", **shown))
    announce("compiling")
    out, err = capsys.readouterr()
    assert [word in out for word in ("outer", "inner", "later")] == [True, False, True]
    assert out.endswith("compiling\n")
    assert (out.count("\n"), err) == (1, "")
