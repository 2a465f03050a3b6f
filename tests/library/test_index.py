"""Writing the index, and reading it."""

import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest

from chalkcheck import library
from chalkcheck.check import cache
from chalkcheck.check.candidates import THEOREMS, candidates
from chalkcheck.check.digests import exact_digest
from chalkcheck.check.indexing import judged, objections, write_index
from chalkcheck.check.settings import Settings
from chalkcheck.kernel.sequent import Lemma
from chalkcheck.library import index
from chalkcheck.library.encoding import decoded, encoded
from chalkcheck.messages import InputError
from chalkcheck.steps import Premise, Role
from chalkcheck.terms import INTEGER, Array, Op, SortError, build, forall, number, variable

OPENING = """from chalkcheck import Proof, symbols
x = symbols("x")
proof = Proof("Squares")
"""
SQUARE = """with proof.theorem("A square") as square:
    proof.state(x**2 + 1 >= 2 * x)
"""
SETTINGS = Settings(jobs=1)


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """The candidates of a repository whose library has this one script."""
    monkeypatch.chdir(tmp_path)

    def offer(script, course=None):
        (tmp_path / THEOREMS).mkdir(parents=True)
        (tmp_path / THEOREMS / "squares.py").write_text(OPENING + script, "utf-8")
        return candidates(tmp_path, course or {})

    return offer


def test_theorems_are_written_and_lemmas_are_not(offer, tmp_path):
    lemma = 'with proof.lemma("A step") as step:\n    proof.state(x**2 + 1 >= x)\n'
    write_index(offer(lemma + SQUARE), SETTINGS, tmp_path / "index.json")
    (entry,) = index.entries_in((tmp_path / "index.json").read_text("utf-8"))
    assert (entry.name, entry.title, entry.key) == ("square", "A square", "library::square")
    assert entry.source == f"{THEOREMS}/squares.py"
    assert (type(entry.sequent), entry.sequent.claim.free) == (Lemma, {variable("x")})


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        (SQUARE + "    proof.claim(x**2 >= x)\n", "squares.py:6: square needs this step, which is refuted"),
        (SQUARE + "    proof.cite(x**2 >= x, 'folklore')\n", "squares.py:6: square rests on this citation"),
        (SQUARE.replace('square"', 'square", cited="folklore"'), "square is cited, not proved"),
        (SQUARE.replace("x**2 + 1 >= 2 * x", "1 / x**2 >= -x**2"), "which is conditional"),
        (
            f"from chalkcheck.library import young\n{SQUARE}    proof.qed(using=young)\n",
            "cannot use the library",
        ),
    ],
)
def test_what_is_not_proved_outright_is_refused(offer, tmp_path, script, complaint):
    with pytest.raises(InputError, match=complaint):
        write_index(offer(script), SETTINGS, tmp_path / "index.json")
    assert not (tmp_path / "index.json").exists()


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        (("square", "square", "Another square"), "two theorems of the library are called 'square'"),
        (("square", "other", "A square"), "two theorems of the library are called 'A square'"),
        (("cube", "cube", "A cube"), "no result called cube"),
    ],
)
def test_a_wrong_row_for_the_course_is_refused(offer, tmp_path, row, complaint):
    (tmp_path / "proofs").mkdir()
    (tmp_path / "proofs" / "lecture.py").write_text(OPENING + SQUARE, "utf-8")
    with pytest.raises(InputError, match=complaint):
        offer(SQUARE, {"lecture": [row]})


def test_an_entry_must_be_what_its_script_proves(offer):
    (honest,) = offer(SQUARE)
    results = judged([honest], SETTINGS)
    forged = replace(honest, entry=replace(honest.entry, sequent=Lemma((), variable("x") >= 0)))
    assert list(objections(honest, results)) == []
    assert [each.message.text for each in objections(forged, results)] == [
        "square is not what this step states"
    ]


def test_a_candidate_that_rests_on_the_library_is_refused(offer, tmp_path):
    (honest,) = offer(SQUARE)
    young, (conclusion, *rest) = index.theorems()["young"], honest.steps
    circular = replace(conclusion, premises=(*conclusion.premises, Premise(young.key, young.sequent)))
    with pytest.raises(InputError, match="square rests on the library itself"):
        write_index([replace(honest, steps=(circular, *rest))], SETTINGS, tmp_path / "index.json")


def test_a_claim_that_was_disproved_is_no_candidate(offer, tmp_path):
    (honest,) = offer(SQUARE)
    denial = replace(honest.steps[0], role=Role.DISPROOF, claim=variable("x") >= 0, premises=())
    forged = replace(honest, entry=replace(honest.entry, sequent=denial.sequent), steps=(denial,))
    with pytest.raises(InputError, match="square is not what this step states"):
        write_index([forged], SETTINGS, tmp_path / "index.json")


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: text.replace('"claim":["le"', '"claim":["lt"', 1), "is not as it was written"),
        (lambda text: text[:1000], "is damaged"),
        (lambda text: "[{}]", "is damaged"),
    ],
)
def test_a_tampered_index_is_an_error(tmp_path, monkeypatch, damage, complaint):
    (tmp_path / "index.json").write_text(damage(index.INDEX.read_text("utf-8")), "utf-8")
    monkeypatch.setattr(index, "INDEX", tmp_path / "index.json")
    with pytest.raises(InputError, match=complaint):
        index.theorems.__wrapped__()


def test_the_cache_does_not_outlive_the_index(monkeypatch):
    before, digest = cache.code_version(), cache.content_digest
    monkeypatch.setattr(cache, "content_digest", lambda path: digest(path)[path == str(index.INDEX) :])
    assert cache.code_version.__wrapped__() != before


def test_reading_the_index_imports_neither_sympy_nor_scripts():
    code = "import sys; from chalkcheck.library.index import theorems; theorems(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"sympy", "chalkcheck.script", "chalkcheck.library.index"} & set(modules.split()) == {
        "chalkcheck.library.index"
    }


def test_every_entry_is_a_fact_with_its_own_sequent():
    facts = {name: getattr(library, name).premise(frozenset()) for name in library.__all__}
    assert {name: (premise.key, premise.sequent) for name, premise in facts.items()} == {
        name: (entry.key, entry.sequent) for name, entry in index.theorems().items()
    }


def test_a_term_comes_back_with_its_sorts_and_spellings():
    shape, x = Array(variable("n", INTEGER), number(1)), variable("x")
    size = build(Op.NORM, variable("v", shape, random=True) + build(Op.ZERO, data=shape), data="2")
    term = forall(x, (size ** number(Fraction(1, 2), "0.50")).spelled("root") >= x)
    assert exact_digest(decoded(json.loads(json.dumps(encoded(term))))) == exact_digest(term)


def test_a_term_with_wrong_sorts_is_not_rebuilt():
    with pytest.raises(SortError):
        decoded([str(Op.EXP), 0, "", encoded(variable("x") > 0)])
