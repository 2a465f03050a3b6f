"""The bookkeeping under a Proof: scopes, keys, places, and the making of steps."""

from __future__ import annotations

import linecache
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from types import FrameType

from sympy import Basic, Symbol

from chalkcheck.remarks import Place
from chalkcheck.script.assumptions import SIGNS, declared_facts, distinct, sign_of, variable_of
from chalkcheck.script.convert import definitions, proposition, unfolded
from chalkcheck.script.document import Block, Claim
from chalkcheck.script.errors import UsageError
from chalkcheck.script.examples import outcome
from chalkcheck.script.facts import Fact, Record, Scope
from chalkcheck.script.logic import RELATIONS, And, Implies, Le, Universal, operand
from chalkcheck.script.modules import name_of
from chalkcheck.script.notions import need_rates_alone
from chalkcheck.script.source import callers
from chalkcheck.steps import Origin, Role, Step
from chalkcheck.terms import BASE_LAW, INTEGER, Term, conjuncts, free_variables

Using = Fact | Iterable[Fact] | None


def here() -> Place:
    """The line of the script that is being run."""
    frame = next(callers())
    source = linecache.getline(frame.f_code.co_filename, frame.f_lineno).rstrip()
    return Place(name_of(frame.f_code.co_filename), frame.f_lineno, source)


def _running_script() -> FrameType:
    """The top level that is being run, though it may have called a helper in another file."""
    return next((each for each in callers() if each.f_code.co_name == "<module>"), next(callers()))


class Recorder:
    def __init__(self, script: Scope) -> None:
        top = _running_script()
        self.source, self.names = top.f_code.co_filename, top.f_globals
        self.file = name_of(self.source)
        self.scopes = [script]
        self.records: list[Record] = []
        self.unfinished: Callable[[], object] | None = None  # ends the chain that is being written

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    @property
    def own_scopes(self) -> list[Scope]:
        """From the innermost result, or the whole script, down to the innermost block."""
        start = max(depth for depth, scope in enumerate(self.scopes) if scope.name)
        return self.scopes[start:]

    def end_chain(self) -> None:
        """A chain has no last call, so whatever comes next ends it."""
        finish, self.unfinished = self.unfinished, None
        if finish:
            finish()

    def write(self, block: Block) -> None:
        self.end_chain()
        self.scope.blocks.append(block)

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[Scope]:
        self.end_chain()
        self.scopes.append(scope)
        try:
            yield scope
            self.end_chain()
        finally:
            self.unfinished, scope.open = None, False
            self.scopes.pop()

    def facts(self, using: Using) -> list[Fact]:
        """Those given; by default the earlier ones of this result."""
        if using is None:
            return [fact for scope in self.own_scopes for fact in scope.facts]
        facts = list(using) if isinstance(using, Iterable) else [using]
        if strays := [each for each in facts if not isinstance(each, Fact)]:
            raise UsageError(f"`using` takes what claim, chain, lemma and the like return, not {strays[0]}")
        return [fact.copy() for fact in facts]

    def claim(self, fact: Fact, because: str, routine: bool = False) -> Claim:
        """How a step appears in the document."""
        cited = (Fact(record).mention for record in fact.record.beneath if record.named)
        return Claim(fact.record.step.key, because, routine, tuple(dict.fromkeys(cited)))

    def record(
        self,
        role: Role,
        statement: object,
        facts: Sequence[Fact] = (),
        *,
        induction: Symbol | None = None,
        remark: str = "",
        place: Place | None = None,
        named: bool = False,
        shared: frozenset[Term] = frozenset(),
    ) -> Fact:
        """Make a step. Variables in `shared` mean the same in all its premises, though it lacks them."""
        if not self.scopes[0].open:
            raise UsageError(f"the proof in {self.file} has ended: begin a Proof of this script's own")
        claim, place = proposition(statement), place or here()
        need_rates_alone(operand(statement), is_claimed=role is not Role.HYPOTHESIS)
        hypotheses = [hypothesis for scope in self.scopes for hypothesis in scope.hypotheses]
        symbols = self._declare(symbol for each in (*hypotheses, claim) for symbol in each.symbols)
        declared = [fact for symbol in symbols for fact in declared_facts(symbol, variable_of(symbol))]
        assumptions = dict.fromkeys(
            [*declared, *(part for each in hypotheses for part in conjuncts(each.term))]
        )
        present = frozenset(free_variables(*map(unfolded, (*hypotheses, claim)))) | shared
        facts = [self._specialised(fact, place) for fact in facts]
        # A hypothesis is no premise: where it is in force, it is an assumption.
        facts = [fact for fact in facts if fact.record.step.role is not Role.HYPOTHESIS]
        step = Step(
            key=self._key(named),
            place=place,
            origin=Origin.SCRIPT,
            role=role,
            claim=claim.term,
            assumptions=tuple(assumptions),
            definitions=definitions(symbols),
            premises=tuple(dict.fromkeys(fact.premise(present) for fact in facts)),
            label=self.own_scopes[0].name,
            remark=remark,
            induction=None if induction is None else _induction_variable(induction, present),
        )
        used = tuple(fact.record for fact in facts)
        self.records.append(Record(step, operand(statement), symbols, tuple(self.scopes), used, named))
        return Fact(self.records[-1])

    def _declare(self, symbols: Iterable[Symbol]) -> tuple[Symbol, ...]:
        """Within one result or block, a name has one meaning."""
        own = distinct(symbols)
        distinct([*(symbol for scope in self.own_scopes for symbol in scope.symbols), *own])
        self.scope.symbols = distinct([*self.scope.symbols, *own])
        return own

    def _key(self, named: bool) -> str:
        scope = self.own_scopes[0]
        scope.count += not named
        number = "" if named else f"#{scope.count}" if scope.owner else f"::{scope.count}"
        return f"{self.file}::{scope.name}{number}"

    def _specialised(self, fact: Fact, place: Place) -> Fact:
        """A value for a quantified variable takes a routine step of its own."""
        if not fact.special:
            return fact
        if fact.instance:
            raise UsageError("give values either to a fact's symbols or to its quantified variables")
        statement = _special_case(fact.statement, fact.special)
        case = self.record(Role.CLAIM, statement, [Fact(fact.record)], place=place)
        case.general = fact.general
        return case


def _special_case(statement: Basic, values: dict[Symbol, Basic]) -> Basic:
    if not isinstance(statement, Universal) or not values:
        return statement
    x, (low, high), guard, body = statement.args
    if x not in values:
        raise UsageError(f"give a value to {x} too, as its quantifier comes first")
    ends = [Le(*pair) for pair, end in (((low, x), low), ((x, high), high)) if not end.is_infinite]
    signs = [RELATIONS[SIGNS[sign]](x, 0)] if (sign := sign_of(x)) else []
    conditions = And(*signs, *ends, guard).subs(x, values[x])
    later = {symbol: value for symbol, value in values.items() if symbol != x}
    return Implies(conditions, _special_case(body.subs(x, values[x]), later))


def _induction_variable(symbol: Symbol, present: frozenset[Term]) -> Term:
    x = variable_of(symbol)
    if x.sort != INTEGER or x.random or x not in present:
        raise UsageError(f"induction needs an integer that is free in the claim, which {symbol} is not")
    return x


def finished(record: Record) -> Step:
    """The step with the examples of its scopes, which may have been given after it."""
    step = record.step
    values = {x: value for scope in record.scopes for x, value in scope.example.items()} | dict(step.example)
    needed = {*map(variable_of, record.symbols), BASE_LAW, outcome.term}
    for x in reversed(values):
        needed |= values[x].free if x in needed else set()
    return replace(step, example=tuple(pair for pair in values.items() if pair[0] in needed))
