import json

import numpy as np
import sklearn

from benchmarks.results import record


def test_a_section_is_replaced_and_stamped_and_the_others_are_kept(tmp_path):
    path = tmp_path / "results.json"
    record("a", {"old": [{"n": 1}]}, path)
    record("b", {"kept": [{"n": np.int64(2)}]}, path)
    record("a", {"new": [{"s": np.float32(0.5)}]}, path)
    results = json.loads(path.read_text())
    assert results["a"]["tables"] == {"new": [{"s": 0.5}]}
    assert results["b"]["tables"] == {"kept": [{"n": 2}]}
    assert "cores" in results["a"]["stamp"]["hardware"]


def test_a_stamp_gives_the_versions_of_its_own_peers_alone(tmp_path):
    path = tmp_path / "results.json"
    record("margins", {}, path)  # its peer is imported by a submodule
    record("workers", {}, path)
    versions = {
        name: each["stamp"]["versions"] for name, each in json.loads(path.read_text()).items()
    }
    assert versions["margins"]["scikit-learn"] == sklearn.__version__
    assert versions["workers"] == {"numpy": np.__version__}
