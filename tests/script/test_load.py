"""Running scripts, and the modules beside them."""

import sys
from pathlib import Path

import pytest

from chalkcheck.messages import InputError
from chalkcheck.script.load import load_script

HEAD = 'from chalkcheck import Proof, symbols\nx = symbols("x")\nproof = Proof("Title")\n'
LEMMA = 'with proof.lemma("Bound") as bound:\n    proof.state(x <= x**2 + 1)\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_a_result_is_imported_under_the_key_that_it_has_at_home():
    home = write("course/home.py", HEAD + LEMMA)
    user = write(
        "course/user.py", "from home import bound\n" + HEAD + "proof.claim(x <= x**2 + 2, using=bound)"
    )
    script = load_script(user)
    (step,) = script.steps
    assert (step.place.file, step.place.line) == ("course/user.py", 5)
    assert step.premises[0].key == "course/home.py::Bound"
    assert [each.steps for each in script.imports] == [load_script(home).steps]
    assert "home" not in sys.modules


def test_a_module_runs_once_until_it_or_what_it_imports_changes(capsys):
    write("constants.py", "C = 1\n")
    write("shared.py", "from constants import C\nprint('ran')\n")
    scripts = [
        write(f"{name}.py", f"import constants, shared\n{HEAD}proof.claim(x <= shared.C)") for name in "pq"
    ]
    before = [load_script(script) for script in scripts]
    assert capsys.readouterr() == ("", "ran\n")
    assert [[file.name for file in script.files] for script in before] == [["constants.py", "shared.py"]] * 2
    write("constants.py", "C = 2\n")
    assert [load_script(script).steps[0].claim.args[1].value for script in scripts] == [2, 2]


@pytest.mark.parametrize("package", [True, False])
def test_an_edit_inside_a_package_is_seen(package):
    if package:
        write("common/__init__.py", "")
    script = write("main.py", f"from common import sizes\n{HEAD}proof.claim(x <= sizes.C)")
    for value in (1, 2):
        write("common/sizes.py", f"C = {value}\n")
        assert load_script(script).steps[0].claim.args[1].value == value


def test_modules_of_one_name_in_two_folders_stay_apart():
    for value, name in enumerate("pq"):
        write(f"{name}/constants.py", f"C = {value}\n")
        script = write(f"{name}/main.py", f"from constants import C\n{HEAD}proof.claim(x <= C)")
        assert load_script(script).steps[0].claim.args[1].value == value


def test_a_script_saved_on_windows_is_the_same():
    plain = load_script(write("plain.py", HEAD + LEMMA))
    Path("saved.py").write_bytes((HEAD + LEMMA).replace("\n", "\r\n").encode("utf-8-sig"))
    (saved,) = load_script("saved.py").steps
    assert (saved.claim, saved.place.source) == (plain.steps[0].claim, plain.steps[0].place.source)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("proof.claim(x <= 0.5)", "0.5 is a float"),
        ("proof.claim(0 <= x <= 1)", "Between"),
        ("proof.claim(y <= 1)", "NameError"),
        ("proof.claim(x <=)", "SyntaxError"),
        ("raise SystemExit(0)", "exits before its end"),
        ("import absent", "ModuleNotFoundError"),
    ],
)
def test_an_exception_is_reported_at_its_line(line, complaint):
    write("inner.py", HEAD + line + "\n")
    for script in ("inner.py", write("outer.py", "import inner\n")):
        with pytest.raises(InputError, match=rf"^inner\.py:4: .*{complaint}"):
            load_script(script)


def test_a_step_cannot_slip_into_a_proof_that_has_ended():
    write("home.py", HEAD)
    with pytest.raises(InputError, match=r"user\.py:2: .*has ended"):
        load_script(write("user.py", "from home import proof, x\nproof.claim(x <= 0)\n"))


def test_a_proof_made_by_a_helper_belongs_to_the_script():
    write("helper.py", "from chalkcheck import Proof\ndef begin():\n    return Proof('Made')\n")
    script = load_script(write("main.py", f"from helper import begin\n{HEAD}begin().claim(x <= 0)\n"))
    assert [step.key for step in script.steps] == ["main.py::Made#1"]


def test_two_proofs_of_a_file_cannot_share_a_name():
    with pytest.raises(InputError, match="use the name 'Bound'"):
        load_script(write("twice.py", (HEAD + LEMMA) * 2))


def test_the_notes_are_found_from_the_folder_of_the_script():
    script = write("course/main.py", HEAD + LEMMA + 'proof.matches(bound, "notes.tex", label="eq:b")\n')
    (reference,) = load_script(script).references
    assert (reference.theorem, Path(reference.notes)) == ("course/main.py::Bound", Path("course/notes.tex"))


def test_a_script_may_move_to_its_own_folder():
    start = Path.cwd()
    (step,) = load_script(write("course/main.py", "import os\nos.chdir('course')\n" + HEAD + LEMMA)).steps
    assert (step.key, step.place.file, Path.cwd()) == ("course/main.py::Bound", "course/main.py", start)
