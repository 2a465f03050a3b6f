"""Chains of relations, as on a blackboard."""

from __future__ import annotations

from typing import Self

from chalkcheck.script.assumptions import sign_of, variable_of
from chalkcheck.script.convert import formula
from chalkcheck.script.document import Claim, Derivation
from chalkcheck.script.errors import UsageError
from chalkcheck.script.facts import Fact, Record
from chalkcheck.script.logic import Eq, Ge, Gt, Le, Lt, Relation, operand
from chalkcheck.script.recorder import Recorder, Using
from chalkcheck.steps import Role


class Chain(Fact):
    """Each link is a step. As a fact, the chain is the relation between its two ends."""

    def __init__(self, recorder: Recorder, start: object) -> None:
        super().__init__()
        self._recorder = recorder
        self._start = self._end = operand(start)
        self._relation: type[Relation] = Eq
        self._unwritten: list[Claim] = []
        self.links: list[Fact] = []

    def eq(self, right: object, because: str = "", using: Using = None) -> Self:
        return self._link(Eq, right, because, using)

    def le(self, right: object, because: str = "", using: Using = None) -> Self:
        return self._link(Le, right, because, using)

    def lt(self, right: object, because: str = "", using: Using = None) -> Self:
        return self._link(Lt, right, because, using)

    def ge(self, right: object, because: str = "", using: Using = None) -> Self:
        return self._link(Ge, right, because, using)

    def gt(self, right: object, because: str = "", using: Using = None) -> Self:
        return self._link(Gt, right, because, using)

    def _link(self, relation: type[Relation], right: object, because: str, using: Using) -> Self:
        recorder, combined = self._recorder, _combined(self._relation, relation)
        if not self._unwritten:
            recorder.end_chain()
        link = recorder.record(Role.CLAIM, relation(self._end, right), recorder.facts(using))
        self.links.append(link)
        self._unwritten.append(recorder.claim(link, because))
        self._end, self._relation, recorder.unfinished = operand(right), combined, self._finish
        return self

    @property
    def record(self) -> Record:
        if not self.links:
            raise UsageError("a chain with no link says nothing")
        if self._unwritten:
            self._recorder.end_chain()
        return super().record

    def _finish(self) -> None:
        recorder, conclusion = self._recorder, self.links[0]
        if len(self.links) > 1:
            conclusion = self._conclude(self._relation(self._start, self._end))
        self._record = conclusion.record
        recorder.scope.blocks.append(Derivation(tuple(self._unwritten), conclusion.record.step.key))
        recorder.scope.facts.append(conclusion)
        self._unwritten = []

    def _conclude(self, statement: Relation) -> Fact:
        """A symbol with a sign that only the middle of the chain mentions may as well be ±1."""
        hypotheses = [each for scope in self._recorder.scopes for each in scope.hypotheses]
        present = {symbol for each in (*hypotheses, formula(statement)) for symbol in each.symbols}
        links = [
            link.at(
                {
                    x: -1 if x.is_nonpositive else 1
                    for x in link.record.symbols
                    if x not in present and sign_of(x)
                }
            )
            for link in self.links
        ]
        shared = frozenset(variable_of(symbol) for link in links for symbol in link.record.symbols)
        return self._recorder.record(
            Role.CLAIM, statement, links, place=links[-1].record.step.place, shared=shared
        )


def _combined(first: type[Relation], second: type[Relation]) -> type[Relation]:
    relations = {first, second} - {Eq}
    if relations & {Le, Lt} and relations & {Ge, Gt}:
        raise UsageError("a chain cannot run both up and down: its ends would not be related")
    return next((relation for relation in (Lt, Gt, Le, Ge) if relation in relations), Eq)
