import shutil
from pathlib import Path

import pytest

from chalkcheck.check.complete import disprove
from chalkcheck.check.linker import link
from chalkcheck.report.handout import Course
from chalkcheck.report.handout.pdf import compiled
from chalkcheck.script.load import load_script
from chalkcheck.steps import Outcome, Result, Role, Verdict

HEADER = """
from sympy import Rational, Sum, exp, log
from chalkcheck import *
x, y, z = symbols("x y z")
k, n = integers("k n")
proof = Proof("A test")
"""


def taken_as_proved(path):
    """The course that a script would make if each of its claims were proved from all its premises."""
    script = load_script(path)
    scripts = (*script.imports, script)

    def outcome(step):
        if step.role is Role.CLAIM:
            return Outcome(Verdict.PROVED, "", uses=tuple(premise.key for premise in step.premises))
        return disprove(step) if step.role is Role.DISPROOF else Outcome(Verdict.STATED, "")

    results = link([Result(step, outcome(step)) for each in scripts for step in each.steps])
    documents = tuple(document for each in scripts for document in each.documents)
    return Course(documents, {result.step.key: result for result in results})


@pytest.fixture(scope="session")
def awkward():
    return taken_as_proved(Path(__file__).parent / "samples" / "awkward.py")


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Writes a script, after the usual imports and symbols, in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(source, name="script.py"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(HEADER + source, encoding="utf-8")
        return Path(name)

    return write


@pytest.fixture
def course_of(script):
    return lambda source: taken_as_proved(script(source))


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles a document, and gives the warnings."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def warnings(latex):
        (tmp_path / "document.tex").write_text(latex, encoding="utf-8")
        return compiled(tmp_path / "document.tex", [tmp_path]).warnings

    return warnings
