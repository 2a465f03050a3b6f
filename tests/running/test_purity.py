import pytest

from chalkcheck.check.purity import is_pure


@pytest.mark.parametrize(
    ("code", "pure"),
    [
        ("from chalkcheck import Proof\nimport sympy.abc, helper\nfrom package.module import x", True),
        ("import sys\nsys.path.append('..')", False),
        ("from os import environ", False),
        ("import elsewhere", False),
        ("open('data').read()", False),
        ("from numpy import loadtxt as table", False),
        ("import numpy\nnumpy.load('data')", False),
    ],
)
@pytest.mark.parametrize("file", ["script.py", "helper.py"])
def test_a_script_is_pure_if_nothing_but_its_modules_can_change_it(tmp_path, code, pure, file):
    (tmp_path / "package").mkdir()
    script, *modules = (tmp_path / name for name in ("script.py", "helper.py", "package/module.py"))
    for path in (script, *modules):
        path.write_text(code if path.name == file else "")
    assert is_pure(script, modules) == pure
