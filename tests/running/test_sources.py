from pathlib import Path

import pytest

from chalkcheck.check.settings import Settings, load_settings
from chalkcheck.check.sources import find_sources
from chalkcheck.messages import InputError


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def test_a_folder_gives_its_notes_and_the_scripts_that_import_chalkcheck():
    wanted = {
        "z.tex": r"\documentclass{article}",
        "a.md": "",
        "b/broken.py": "from chalkcheck import (",
        "b/c.QMD": "",
        "b/proof.py": "import os, chalkcheck.script",
        "b/proof2.py": "\ufefffrom chalkcheck import Proof",
    }
    unwanted = {
        "plot.py": '"""\nimport chalkcheck\n"""\n# import chalkcheck',
        "other.py": "import chalkcheck_extras\nfrom .chalkcheck import x",
        "scan.txt": "",
        ".git/x.md": "",
        "env/pyvenv.cfg": "",
        "env/x.md": "",
        "drafts/x.tex": "",
        "b/x.old.tex": "",
    }
    write(wanted | unwanted)
    assert find_sources(["."], Settings(exclude=("drafts/", "*.old.tex"))) == list(wanted)
    assert find_sources(["scan.txt", "./plot.py", Path.cwd() / "plot.py"], Settings()) == [
        "scan.txt",
        "plot.py",
    ]


@pytest.mark.parametrize(
    ("paths", "cause"), [([], "name the files"), (["x.tex"], "no such file"), (["x.pdf"], "neither a script")]
)
def test_bad_paths_are_named(paths, cause):
    write({"x.pdf": ""})
    with pytest.raises(InputError, match=cause):
        find_sources(paths, Settings())


def test_settings_come_from_pyproject_unless_there_is_a_file_of_their_own():
    assert load_settings() == Settings()
    write({"pyproject.toml": '[tool.chalkcheck]\npaths = ["notes"]\nstrict = true'})
    assert load_settings() == Settings(paths=("notes",), strict=True)
    write({"pyproject.toml": "[tool.chalk-check]\n[tool.spellcheck]"})
    with pytest.raises(InputError, match=r"chalk-check\]; did you mean"):
        load_settings()
    write({"chalkcheck.toml": "\ufefftimeout = 2.5\r\n"})
    assert load_settings() == Settings(timeout=2.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("preambles = []", "did you mean 'preamble'"),
        ("colour = 1", "the settings are paths"),
        ('paths = "notes"', "paths must be a list"),
        ("jobs = true", "jobs must be"),
        ("timeout = nan", "timeout must be"),
        ("strict = yes", "line 1"),
    ],
)
def test_bad_settings_are_named(text, cause):
    write({"chalkcheck.toml": text})
    with pytest.raises(InputError, match=f"chalkcheck.toml: .*{cause}"):
        load_settings()
