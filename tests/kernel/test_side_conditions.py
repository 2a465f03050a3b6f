"""Each rule keeps each of its side conditions.

A rule checks some of them itself, and refuses the uses in `misuses`. It leaves the others in its statement,
for the user to prove; `conditions` lists those. A new rule or a new check fails here until it is listed.
"""

import ast
import re
from functools import cache
from importlib import import_module
from inspect import signature
from pathlib import Path
from traceback import walk_tb

import pytest

import chalkcheck.kernel
from chalkcheck.kernel.theorem import RULES, Refusal
from chalkcheck.terms import SortError, Term
from kernel.clauses import clauses
from kernel.conditions import CONDITIONS
from kernel.misuses import MISUSES

THEORIES = sorted(Path(chalkcheck.kernel.__file__).parent.glob("[!_]*.py"))
for theory in THEORIES:
    import_module(f"chalkcheck.kernel.{theory.stem}")

# These cannot come out of a rule. The first two are tested with forgery; past the others, a relation is an
# unknown to z3.
NOT_OF_A_RULE = {
    "only the kernel makes theorems",
    "rules belong in the kernel",
    "the polynomial is too large",
    "too many digits",
}


@cache
def refusal_of(misuse):
    """The frames in which it was refused, with their lines, or None if it was accepted."""
    try:
        MISUSES[misuse]()
    except (Refusal, SortError) as refusal:
        return list(walk_tb(refusal.__traceback__))
    return None


def refusing_rule(misuse):
    return next(
        (frame.f_locals["infer"] for frame, _ in refusal_of(misuse) if "infer" in frame.f_locals), None
    )


@pytest.mark.parametrize("misuse", MISUSES)
def test_a_misuse_is_refused(misuse):
    assert refusal_of(misuse) is not None
    assert refusing_rule(misuse) is not None, "the arguments could not even be made"


@pytest.mark.parametrize(("theorem", "conditions"), CONDITIONS, ids=[each.rule for each, _ in CONDITIONS])
def test_an_axiom_leaves_its_conditions_to_be_proved(theorem, conditions):
    assert {each for needed, _ in clauses(theorem.conclusion) for each in needed} == set(conditions)


def test_each_rule_has_a_misuse():
    tested = set(map(refusing_rule, MISUSES))
    untested = [name for name, rule in RULES.items() if rule.__wrapped__ not in tested]
    assert [name for name in untested if signature(RULES[name]).parameters] == []


def test_each_axiom_has_its_conditions_listed():
    axioms = {name for name, rule in RULES.items() if signature(rule).return_annotation is Term}
    assert axioms - {theorem.rule for theorem, _ in CONDITIONS} == set()


def test_each_check_in_the_kernel_refuses_some_misuse():
    reached = {(Path(frame.f_code.co_filename), line) for each in MISUSES for frame, line in refusal_of(each)}
    unreached = [
        f"{theory.name}:{call.lineno}"
        for theory in THEORIES
        for call in ast.walk(ast.parse(theory.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("require", "Refusal")
        if (theory, call.lineno) not in reached and getattr(call.args[-1], "value", None) not in NOT_OF_A_RULE
    ]
    assert unreached == []


def test_the_docs_list_the_rules():
    page = (Path(__file__).parents[2] / "docs" / "trust.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| (`.*`) \|$", page, re.MULTILINE)
    assert {f"{theory}.{name.strip('`')}" for theory, names in rows for name in names.split(", ")} == set(
        RULES
    )
