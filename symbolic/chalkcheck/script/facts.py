"""What a script has said so far, and how a later step leans on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sympy import Basic, Symbol

from chalkcheck.kernel.sequent import Lemma
from chalkcheck.remarks import Place
from chalkcheck.script.assumptions import variable_of
from chalkcheck.script.convert import Formula, unfolded, value_for
from chalkcheck.script.document import Block, Mention
from chalkcheck.script.errors import UsageError
from chalkcheck.script.logic import Universal, operand
from chalkcheck.script.names import shown
from chalkcheck.script.symbols import Application
from chalkcheck.steps import Origin, Premise, Role, Step
from chalkcheck.terms import INTEGER, Function, Term, bind, fits, free_variables, fresh, in_order
from chalkcheck.terms.printing import latex

if TYPE_CHECKING:
    from chalkcheck.script.proof import Proof


@dataclass(eq=False)
class Scope:
    """A whole script, a named result, or a local block."""

    name: str = ""  # empty for a local block
    fixed: tuple[Term, ...] = ()
    hypotheses: list[Formula] = field(default_factory=list)
    symbols: tuple[Symbol, ...] = ()  # those that have been free in its steps
    facts: list[Fact] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    example: dict[Term, Term] = field(default_factory=dict)
    owner: Proof | None = None  # of the outermost scope
    count: int = 0  # of the steps that bear its name
    open: bool = True


@dataclass(eq=False)
class Record:
    """A step, where it stands, and the steps that it may use."""

    step: Step
    statement: Basic | None  # None for a theorem of the library, which has only its terms
    symbols: tuple[Symbol, ...]
    scopes: tuple[Scope, ...]
    beneath: tuple[Record, ...]
    named: bool = False  # it is the conclusion of a named result


class Fact:
    """A statement that later steps may use. Whether it is proved is found out when the script is checked."""

    def __init__(self, record: Record | None = None) -> None:
        self._record = record
        self.instance: dict[Term, Formula] = {}
        self.special: dict[Symbol, Basic] = {}  # values for the variables of its leading quantifiers
        self.general: tuple[Term, ...] = ()

    @property
    def record(self) -> Record:
        if self._record is None:
            raise UsageError("a result cannot be used before its proof has ended")
        return self._record

    def conclude(self, record: Record) -> None:
        """A named result is handed out before its proof, and becomes a fact after it."""
        self._record = record

    @property
    def statement(self) -> Basic:
        """As it was written, before any `at`."""
        if self.record.statement is None:
            raise UsageError(
                f"{self.record.step.label!r} comes from the library, which keeps no SymPy formulas: "
                "write out the formula that you need, and give the theorem to `using`"
            )
        return self.record.statement

    @property
    def lhs(self) -> Basic:
        return self.statement.lhs

    @property
    def rhs(self) -> Basic:
        return self.statement.rhs

    @property
    def mention(self) -> Mention:
        return Mention(self.record.step.key, self.record.step.label)

    def at(self, values: Mapping[Symbol | str, object] | None = None, /, **named: object) -> Fact:
        """The fact with values for its symbols, or for the variables of its leading `ForAll`s.

        Symbols are matched by name, so those of another script need not be imported.
        """
        fact = self.copy()
        for key, value in {**(values or {}), **named}.items():
            name = shown(key) if isinstance(key, str) else variable_of(key).name
            if quantified := [each for each in self._quantified() if variable_of(each).name == name]:
                fact.special[quantified[0]] = operand(value)
            else:
                x = self._variable(name)
                fact.instance[x] = _value_for(x, value)
        return fact

    def for_all(self, *symbols: Symbol) -> Fact:
        """The fact for every value of these symbols, not only those that they have where it is used."""
        fact = self.copy()
        fact.general += tuple(self._variable(variable_of(symbol).name) for symbol in symbols)
        return fact

    def copy(self) -> Fact:
        fact = Fact(self.record)
        fact.instance, fact.special, fact.general = dict(self.instance), dict(self.special), self.general
        return fact

    def _quantified(self) -> list[Symbol]:
        symbols, statement = [], self.record.statement
        while isinstance(statement, Universal):
            symbols.append(statement.args[0])
            statement = statement.args[-1]
        return symbols

    def _variable(self, name: str) -> Term:
        sequent = self.record.step.sequent
        variables = {each.name: each for each in free_variables(sequent.claim, *sequent.assumptions)}
        if name not in variables:
            raise UsageError(f"this fact has no symbol {name} to replace. It has: {', '.join(variables)}")
        return variables[name]

    def premise(self, present: frozenset[Term]) -> Premise:
        """For a step in which the variables `present` are free. Any other variable is arbitrary."""
        step = self.record.step
        sequent = step.sequent
        instance = tuple((x, unfolded(value)) for x, value in self.instance.items())
        kept = set(free_variables(sequent.claim, *sequent.assumptions)) - set(self.instance)
        introduced = {x for _, value in instance for x in value.free}
        released = {x for scope in self.record.scopes if not scope.open for x in scope.fixed}
        general = (kept | introduced) - present | (kept - introduced) & (released | set(self.general))
        name = step.label if self.record.named else ""
        return Premise(step.key, sequent, instance, tuple(in_order(general)), name)

    def _repr_latex_(self) -> str:
        claim = self.record.step.claim
        assert claim is not None
        return rf"$\displaystyle {latex(claim)}$"

    def __repr__(self) -> str:
        if self._record is None:
            return "<an unfinished result>"
        step, statement = self._record.step, self._record.statement
        return f"<{step.key}: {step.label if statement is None else statement}>"


def proved_elsewhere(key: str, title: str, sequent: Lemma) -> Fact:
    """A theorem of the library. The linker sees to it that the library has this sequent under this key."""
    place = Place("", 0, "")
    step = Step(key, place, Origin.SCRIPT, Role.CLAIM, sequent.claim, sequent.assumptions, label=title)
    return Fact(Record(step, None, (), (Scope(title, open=False),), (), named=True))


def _value_for(x: Term, value: object) -> Formula:
    converted = value_for(x.sort, value)
    if fits(converted.term.sort, x.sort):
        return converted
    hint = ""
    if isinstance(x.sort, Function):
        hint = ": give it as Lambda(t, ...)"
        if x.sort.argument == INTEGER and fits(converted.term.sort, x.sort.result):
            if all(each.sort != INTEGER for each in converted.term.free):
                return replace(converted, term=bind(fresh("t", [converted.term], INTEGER), converted.term))
            hint = f": give it as Lambda({_index_in(operand(value))}, {value})"
    raise UsageError(f"{x.name} stands for a {x.sort}, which {value} is not{hint}")


def _index_in(value: Basic) -> str:
    """The index that the author seems to let run."""
    subscripts = {index for each in value.atoms(Application) for index in each.args[1:]} & value.free_symbols
    return min((str(each) for each in subscripts if each.is_integer), default="t")
