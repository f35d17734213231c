import re
from pathlib import Path


def test_the_example_prints_what_it_says_and_resumes(tmp_path, monkeypatch, capsys):
    readme = (Path(__file__).parent.parent / "README.md").read_text()
    [example] = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    asked = []
    for _ in range(2):
        scope = {}
        exec(example, scope)
        scope["sampler"].close()
        asked.append(scope["sampler"].X)
        assert capsys.readouterr().out == example.rpartition("# ")[2]
    assert len(asked[0]) == 60
    assert asked[1].equals(asked[0])
