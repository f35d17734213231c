"""Imports point one way."""

import ast
from pathlib import Path

import selsamp

LAYERS = [
    *("support", "tasks", "domains", "storage", "learners", "strategies", "evaluation", "running"),
    *("sampler", "baseline", "plots", "__init__", "concepts", "companions", "study"),
]
ROOT = Path(selsamp.__file__).parent


def test_no_module_imports_from_a_layer_above_its_own():
    upward = []
    for path in ROOT.rglob("*.py"):
        own = LAYERS.index(path.relative_to(ROOT).parts[0].removesuffix(".py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            for name in [node.module] if isinstance(node, ast.ImportFrom) else names:
                package, layer, *_ = [*name.split("."), "__init__"]
                if package == "selsamp" and LAYERS.index(layer) > own:
                    upward.append(f"{path.relative_to(ROOT)} imports {name}")
    assert upward == []
