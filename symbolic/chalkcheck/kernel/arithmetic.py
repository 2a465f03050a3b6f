"""Propositional logic with polynomial relations, decided by z3. Only its answer `unsat` is trusted.

Whatever is not a connective or a field operation is an unknown to z3, and z3 never sees a division: a
relation is read off the signs of the irreducible factors of its gap, wherever no divisor vanishes.
"""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Literal

import z3

from chalkcheck.kernel.algebra import Field, Polynomial, is_rational_operation, whole_exponent
from chalkcheck.kernel.theorem import Inference, Refusal, Theorem, require, rule
from chalkcheck.terms import (
    CONNECTIVES,
    INFINITE,
    INTEGER,
    PROPOSITION,
    REAL,
    RELATIONS,
    Function,
    Op,
    Term,
    fits,
    rational,
    variable,
)

# "linear" takes each monomial for an unknown. "cylindrical" is complete but needs few unknowns, while
# "incremental" adds facts about products as it needs them.
Engine = Literal["linear", "cylindrical", "incremental"]
_BOUNDED = ":max_conflicts 100 :arith.solver 2 :arith.nl.rounds 6"  # Each round may square its numerals.
_CHECK: dict[Engine, str] = {
    "linear": "(check-sat)",
    "cylindrical": "(check-sat-using (then simplify propagate-values solve-eqs tseitin-cnf nlsat))",
    "incremental": f"(check-sat-using (using-params smt {_BOUNDED}))",
}
_SMT = {Op.AND: "and true", Op.OR: "or false", Op.NOT: "not", Op.IMPLIES: "=>", Op.IFF: "="}
_SMT |= {Op.EQ: "=", Op.NE: "distinct", Op.LT: "<", Op.LE: "<=", Op.GT: ">", Op.GE: ">="}


@dataclass(frozen=True)
class _Encoding:
    """SMT-LIB text with a numbered gap for each unknown."""

    formula: str
    meaning: str  # what is true of the unknowns in any case
    unknowns: tuple[tuple[Hashable, str], ...]  # each with its SMT sort


class _Encoder:
    def __init__(self, linear: bool) -> None:
        self.linear = linear
        self.unknowns: dict[tuple[Hashable, str], int] = {}
        self.meaning: list[str] = []

    def unknown(self, key: Hashable, sort: str) -> str:
        return f"{{{self.unknowns.setdefault((key, sort), len(self.unknowns))}}}"

    def proposition(self, term: Term) -> str:
        if term.op in CONNECTIVES:
            return f"({_SMT[term.op]} {' '.join(map(self.proposition, term.args))})"
        if term.op is Op.WHOLE and term.args[0].sort == INTEGER:
            return "true"
        if term.op in RELATIONS and INFINITE in (term.args[0].sort, term.args[1].sort):
            left, right = (0 if x.sort != INFINITE else 1 if x.op is Op.INFINITY else -1 for x in term.args)
            return f"({_SMT[term.op]} {_number(Fraction(left - right))} 0.0)"
        if term.op in RELATIONS and fits(term.args[0].sort, REAL):
            with suppress(Refusal):
                return self.relation(term)
        if term.op is Op.NE:
            return f"(not {self.unknown((Op.EQ, term.args), 'Bool')})"
        return self.unknown((term.op, term.args) if term.op is Op.EQ else term, "Bool")

    def relation(self, term: Term) -> str:
        gap = term.args[0] - term.args[1]
        field = Field([gap])
        top, bottom = field.quotient(gap)
        by_signs = self.by_signs(term.op, field, top, bottom)
        if gap.sort == INTEGER and not self.linear:
            value = self.polynomial(field, top)
            self.meaning.append(f"(or (<= {value} (- 1.0)) (= {value} 0.0) (>= {value} 1.0))")
        safe = [f"(distinct {self.polynomial(field, p)} 0.0)" for p in field.divisors()]
        if self.linear:
            formula = self.as_written(term.op, gap)
        elif safe:
            formula = self.unknown(term, "Bool")
        else:
            return by_signs
        if formula != by_signs:
            self.meaning.append(f"(=> (and true {' '.join(safe)}) (= {formula} {by_signs}))")
        return formula

    def as_written(self, op: Op, gap: Term) -> str:
        """The relation with each reciprocal for an unknown, so that chains of quotients stay linear."""
        polynomial = _with_reciprocals(gap)
        field = Field([polynomial])
        return self.against_zero(op, field, field.quotient(polynomial)[0])

    def against_zero(self, op: Op, field: Field, polynomial: Polynomial) -> str:
        """Among integers if it can be: z3 does not see that nothing lies between two that are made real."""
        # Either way `polynomial` is called, as it records the signs of products.
        text, monomials = self.polynomial(field, polynomial), field.monomials(polynomial)
        if not self.linear or any(atom.sort != INTEGER for _, powers in monomials for atom, _ in powers):
            return f"({_SMT[op]} {text} 0.0)"
        scale = lcm(*(c.denominator for c, _ in monomials))
        parts = [
            f"(* {_number(c * scale).replace('.0', '')} {self.unknown(powers, 'Int') if powers else 1})"
            for c, powers in monomials
        ]
        return f"({_SMT[op]} (+ 0 0 {' '.join(parts)}) 0)"

    def by_signs(self, op: Op, field: Field, top: Polynomial, bottom: Polynomial) -> str:
        if bottom.is_one() and top.total_degree() <= 1:
            return self.against_zero(op, field, top)
        (lead, above), (scale, below) = top.factor(), bottom.factor()
        zero, negative = _signs(lead * scale, [(self.polynomial(field, p), n) for p, n in above + below])
        return {
            Op.EQ: zero,
            Op.NE: f"(not {zero})",
            Op.LT: negative,
            Op.GE: f"(not {negative})",
            Op.LE: f"(or {zero} {negative})",
            Op.GT: f"(not (or {zero} {negative}))",
        }[op]

    def polynomial(self, field: Field, polynomial: Polynomial) -> str:
        require(len(polynomial) <= 2000 and polynomial.total_degree() <= 1000, "the polynomial is too large")
        parts = [f"(* {_number(c)} {self.monomial(powers)})" for c, powers in field.monomials(polynomial)]
        return f"(+ 0.0 {' '.join(parts)})" if parts else "0.0"

    def monomial(self, powers: tuple[tuple[Term, int], ...]) -> str:
        if not powers:
            return "1.0"
        if not self.linear:
            return f"(* 1.0 {' '.join(self.unknown(atom, 'Real') for atom, n in powers for _ in range(n))})"
        sort = "Int" if all(atom.sort == INTEGER for atom, _ in powers) else "Real"
        new = (powers, sort) not in self.unknowns
        text = f"(to_real {self.unknown(powers, sort)})" if sort == "Int" else self.unknown(powers, sort)
        if new and sum(n for _, n in powers) > 1:
            zero, negative = _signs(1, [(self.monomial(((atom, 1),)), n) for atom, n in powers])
            self.meaning.append(f"(= (= {text} 0.0) {zero}) (= (< {text} 0.0) {negative})")
        return text


def _signs(coefficient: int, factors: Sequence[tuple[str, int]]) -> tuple[str, str]:
    """When a product of powers is zero, and when it is negative."""
    zero = f"(or {str(coefficient == 0).lower()} {' '.join(f'(= {text} 0.0)' for text, _ in factors)})"
    odd = str(coefficient < 0).lower()
    for text, power in factors:
        if power % 2:
            odd = f"(xor {odd} (< {text} 0.0))"
    return zero, f"(and {odd} (not {zero}))"


@lru_cache(maxsize=20_000)
def _with_reciprocals(term: Term) -> Term:
    """Write a/b as a·r(b) and b⁻ⁿ as r(b)ⁿ, where r(b) = 1/b and, by convention, r(0) = 0."""
    if not is_rational_operation(term) or rational(term) is not None:
        return term
    args = [_with_reciprocals(arg) for arg in term.args]
    if term.op is Op.DIV:
        return args[0] * _reciprocal(term.args[1])
    n = whole_exponent(term)
    return _reciprocal(term.args[0]) ** -n if n is not None and n < 0 else term.with_args(*args)


def _reciprocal(term: Term) -> Term:
    if term.op is Op.MUL:
        return term.with_args(*map(_reciprocal, term.args))
    n = whole_exponent(term)
    if n is not None and 0 < n <= 12:
        return _reciprocal(term.args[0]) ** n
    return 1 / term if rational(term) else _RECIPROCAL(term)


_RECIPROCAL = variable(" reciprocal", Function(REAL, REAL))


def _number(value: Fraction) -> str:
    require(max(value.numerator.bit_length(), value.denominator.bit_length()) < 10_000, "too many digits")
    text = f"{abs(value.numerator)}.0"
    text = text if value.denominator == 1 else f"(/ {text} {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


@lru_cache(maxsize=20_000)
def _encode(proposition: Term, linear: bool) -> _Encoding:
    encoder = _Encoder(linear)
    formula = encoder.proposition(proposition)
    return _Encoding(formula, f"(and true {' '.join(encoder.meaning)})", tuple(encoder.unknowns))


class Solver:
    """z3, with a count of its work. Answers near a limit depend on history, so each step has its own."""

    def __init__(self) -> None:
        self._contexts: dict[bool, tuple[z3.Context, int]] = {}
        self._answers: dict[tuple[str, Engine, int], str | None] = {}
        self.work = 0

    def release(self) -> None:
        """Free z3's memory, which is many megabytes, without waiting for the garbage collector."""
        self._contexts.clear()
        self._answers.clear()

    def refute(self, script: str, engine: Engine, limit: int) -> str | None:
        """None unless the script is unsatisfiable; then, for the linear engine, the names that clash."""
        if (script, engine, limit) not in self._answers:
            self._answers[script, engine, limit] = self._ask(script, engine, limit)
        return self._answers[script, engine, limit]

    def _ask(self, script: str, engine: Engine, limit: int) -> str | None:
        linear = engine == "linear"
        # The context is put back only if nothing goes wrong, so no assertion can outlive its query.
        context, before = self._contexts.pop(linear, (None, 0))
        opening = "(set-option :produce-unsat-cores true)" if context is None and linear else ""
        context = context or z3.Context()

        def run(commands: str) -> str:
            return str(z3.Z3_eval_smtlib2_string(context.ref(), commands)).strip()

        try:
            run(f"{opening}(push){script}")
            limited = f"(set-option :reproducible-resource-limit {limit}){_CHECK[engine]}"
            unsatisfiable = run(limited) == "unsat"
            run("(set-option :reproducible-resource-limit 0)")
            core = run("(get-unsat-core)") if unsatisfiable and linear else ""
            after = int(run("(pop)(get-info :rlimit)").strip("()").split()[-1])
        except z3.Z3Exception:
            self.work += limit
            return None
        self._contexts[linear] = (context, after)
        self.work += after - before
        return core if unsatisfiable else None


@rule
def arithmetic(
    goal: Term, premises: Sequence[Theorem], solver: Solver, engine: Engine, limit: int
) -> Inference:
    """Infer the goal, if z3 finds within `limit` units of work that its negation contradicts the premises."""
    require(goal.sort == PROPOSITION, "the goal must be a proposition")
    linear = engine == "linear"
    names: dict[tuple[Hashable, str], str] = {}
    assertions = []
    for index, proposition in enumerate([*(premise.conclusion for premise in premises), ~goal]):
        encoding = _encode(proposition, linear)
        formula = f"(! {encoding.formula} :named p{index})" if linear else encoding.formula
        gaps = [names.setdefault(unknown, f"x{len(names)}") for unknown in encoding.unknowns]
        assertions.append(f"(assert {formula})(assert {encoding.meaning})".format(*gaps))
    declarations = [f"(declare-const {name} {sort})" for (_, sort), name in names.items()]
    core = solver.refute("".join(declarations + assertions), engine, limit)
    if core is None:
        raise Refusal("the goal must follow from the premises")
    needed = core.strip("()").split()
    return Inference(goal, tuple(each for i, each in enumerate(premises) if not linear or f"p{i}" in needed))
