"""A script's blackboard. It records steps and prose, and waits for no verdict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from sympy import Basic, Lambda, S, Symbol

from chalkcheck.remarks import Place
from chalkcheck.script import document
from chalkcheck.script.analysis import group
from chalkcheck.script.assumptions import variable_of
from chalkcheck.script.chain import Chain
from chalkcheck.script.convert import formula, proposition, unfolded
from chalkcheck.script.display import markdown
from chalkcheck.script.document import Block, Document, Kind, Reference
from chalkcheck.script.errors import UsageError
from chalkcheck.script.examples import Values, Weights, example_of
from chalkcheck.script.facts import Fact, Scope
from chalkcheck.script.habits import typed_orders
from chalkcheck.script.logic import And, Eq, Ge, Iff, Le, operand
from chalkcheck.script.modules import register
from chalkcheck.script.notions import need_rates_alone
from chalkcheck.script.recorder import Recorder, Using, finished, here
from chalkcheck.script.symbols import Application, Declared, Shape
from chalkcheck.script.verbs import Verbs
from chalkcheck.steps import Role, Step
from chalkcheck.terms import INTEGER, PROPOSITION, Function, Term, conjuncts

Parameters: TypeAlias = Symbol | tuple[Symbol, ...]


@dataclass
class _Draft:
    """A named result whose proof is being written."""

    scope: Scope
    source: str
    statement: Basic | None = None
    place: Place | None = None
    setting: tuple[Block, ...] = ()
    conclusion: tuple[Fact, str] | None = None  # the step, and the reason given for it


class Proof(Verbs):
    """One topic of a course: its results, their proofs, and the prose between them."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.references: list[Reference] = []
        self._recorder = Recorder(Scope(title, owner=self))
        self._draft: _Draft | None = None
        self._names: set[str] = set()
        self._orders: tuple[tuple[Term, Term], ...] = ()
        register(self)

    # Prose

    def section(self, title: str) -> None:
        self._need_top_level("a section")
        self._recorder.write(document.Section(title))

    def text(self, *parts: object) -> None:
        """A paragraph, which is not checked: text with LaTeX between $ signs, formulas, and facts."""
        self._recorder.write(document.Prose(tuple(map(_prose, parts))))

    def show(self, expression: object, written: str) -> None:
        """In the handout, set this formula as it is written here. Only order and grouping may differ."""
        self._recorder.write(document.Notation(formula(expression).term, written, here()))

    # What is given

    def assume(self, *hypotheses: object) -> Any:
        """Hypotheses of all later steps of this result, or of the script. Random ones hold almost surely."""
        recorder = self._recorder
        if not recorder.scope.name or (self._draft and self._draft.statement is not None):
            raise UsageError(
                "hypotheses come before `state`: inside a proof, write `with proof.assuming(...)`"
            )
        recorder.end_chain()
        facts = [recorder.record(Role.HYPOTHESIS, hypothesis) for hypothesis in hypotheses]
        recorder.scope.hypotheses += map(proposition, hypotheses)
        recorder.write(document.Assumption(tuple(fact.record.step.key for fact in facts)))
        return facts[0] if len(facts) == 1 else tuple(facts)

    def define(
        self, name: str, value: object, *, index: Parameters = (), of: Parameters = (), remark: str = ""
    ) -> Any:
        """A new symbol that abbreviates `value`: `S[t]` with `index=t`, and `Psi(s)` with `of=s`."""
        indices, arguments = (each if isinstance(each, tuple) else (each,) for each in (index, of))
        body, parameters = operand(value), (*indices, *arguments)
        if any(variable_of(each).sort != INTEGER for each in indices):
            raise UsageError("an index must be an integer: declare it by `integers`, or use `of=`")
        if parameters == (body,):
            body = group(body)  # or SymPy would forget the parameter's sort
        term = formula(body).term
        if isinstance(term.sort, Function):
            raise UsageError(f"give the parameters of {name} with `index=` or `of=`")
        shape = Shape(
            term.sort, len(indices), tuple(variable_of(each).sort for each in arguments), term.random
        )
        symbol = Declared(name, shape, Lambda(parameters, body) if parameters else body)
        left = Application(symbol, *parameters) if parameters else symbol
        self._recorder.end_chain()
        fact = self._recorder.record(Role.DEFINITION, (Iff if term.sort == PROPOSITION else Eq)(left, body))
        self._recorder.write(document.Definition(fact.record.step.key, remark))
        return symbol

    def cite(self, statement: object, source: str) -> Fact:
        """A fact that is taken on trust. Whatever uses it is reported as resting on it."""
        self._recorder.end_chain()
        fact = self._recorder.record(Role.CITATION, statement, remark=source)
        return self._add(fact, document.Citation(fact.record.step.key, source))

    def example(self, values: Values, weights: Weights = None, remark: str = "") -> None:
        """Values that satisfy the hypotheses of this result or block, to show that they are consistent."""
        example = example_of(values, weights)
        self._recorder.scope.example |= example
        self._recorder.write(document.Instance(tuple(example.items()), remark))

    # What is checked

    def claim(
        self, statement: object, because: str = "", using: Using = None, *, induction: Symbol | None = None
    ) -> Fact:
        """A step. It may use the hypotheses, and `using`: by default, the earlier facts of its result."""
        fact = self._claim(statement, using, induction)
        return self._add(fact, self._recorder.claim(fact, because))

    def routine(self, statement: object, using: Using = None, *, induction: Symbol | None = None) -> Fact:
        """A step that is checked like any other, and left out of the handout."""
        fact = self._claim(statement, using, induction)
        return self._add(fact, self._recorder.claim(fact, "", routine=True))

    def chain(self, start: object) -> Chain:
        """`proof.chain(x).eq(y).le(z, because="...")`."""
        return Chain(self._recorder, start)

    def disprove(
        self,
        statement: object,
        example: Values | None = None,
        weights: Weights = None,
        because: str = "",
        correction: Fact | None = None,
    ) -> None:
        """The statement fails at some values that meet the hypotheses. Those not given are searched for."""
        self._recorder.end_chain()
        record = self._recorder.record(Role.DISPROOF, statement).record
        record.step = replace(record.step, example=tuple(example_of(example or {}, weights).items()))
        self._recorder.write(
            document.Disproof(record.step.key, because, correction.mention if correction else None)
        )

    def _claim(self, statement: object, using: Using, induction: Symbol | None) -> Fact:
        self._recorder.end_chain()
        return self._recorder.record(Role.CLAIM, statement, self._recorder.facts(using), induction=induction)

    def _add(self, fact: Fact, block: Block) -> Fact:
        self._recorder.write(block)
        self._recorder.scope.facts.append(fact)
        return fact

    # Local blocks

    def assuming(self, *conditions: object) -> AbstractContextManager[None]:
        """Facts leave this block with its conditions attached. A random condition holds almost surely."""
        return self._local((), conditions)

    def fix(
        self, x: Symbol, low: object = S.NegativeInfinity, high: object = S.Infinity, where: object = None
    ) -> AbstractContextManager[None]:
        """Facts leave this block holding for every x from `low` to `high`."""
        hypotheses = (each for scope in self._recorder.scopes for each in scope.hypotheses)
        if any(x in each.symbols for each in hypotheses):
            raise UsageError(f"{x} is not arbitrary here, as a hypothesis mentions it: fix another symbol")
        above = [] if high is S.Infinity else [Le(x, high)]
        below = [] if low is S.NegativeInfinity else [Le(low, x) if above else Ge(x, low)]
        return self._local((x,), (*below, *above, *([] if where is None else [where])))

    @contextmanager
    def _local(self, symbols: tuple[Symbol, ...], conditions: tuple[object, ...]) -> Iterator[None]:
        hypotheses = list(map(proposition, conditions))
        need_rates_alone(And(*conditions), is_claimed=False)
        with self._recorder.inside(
            Scope(fixed=tuple(map(variable_of, symbols)), hypotheses=hypotheses)
        ) as scope:
            yield
        self._recorder.scope.facts += scope.facts
        terms = tuple(part for each in hypotheses for part in conjuncts(each.term))
        self._recorder.write(document.Local(scope.fixed, terms, tuple(scope.blocks)))

    # Named results

    def theorem(self, name: str, *, cited: str = "") -> AbstractContextManager[Fact]:
        """A block of hypotheses, then `state`, then the proof. Afterwards the result is a fact.

        `cited` gives the source of a result that is taken on trust.
        """
        return self._result(Kind.THEOREM, name, cited)

    def lemma(self, name: str, *, cited: str = "") -> AbstractContextManager[Fact]:
        return self._result(Kind.LEMMA, name, cited)

    def corollary(self, name: str) -> AbstractContextManager[Fact]:
        return self._result(Kind.COROLLARY, name, "")

    def exercise(self, name: str) -> AbstractContextManager[Fact]:
        """Its proof is the solution, which the students' handout leaves out."""
        return self._result(Kind.EXERCISE, name, "")

    def erratum(self, name: str) -> AbstractContextManager[Fact]:
        """`disprove` the wrong form, then `state` the right one."""
        return self._result(Kind.ERRATUM, name, "")

    def state(self, *conclusions: object) -> None:
        """The conclusion of this result. It is checked when the proof ends."""
        draft = self._own_draft("state")
        if draft.statement is not None:
            raise UsageError("a result has one `state`: give it all the conclusions at once")
        self._recorder.end_chain()
        draft.statement, draft.place = (
            operand(conclusions[0]) if len(conclusions) == 1 else And(*conclusions),
            here(),
        )
        unfolded(proposition(draft.statement))
        draft.setting, draft.scope.blocks = tuple(draft.scope.blocks), []

    def qed(self, because: str = "", using: Using = None, *, induction: Symbol | None = None) -> None:
        """Says how the conclusion follows. Without this call it follows from all the facts of the proof."""
        draft, recorder = self._own_draft("qed"), self._recorder
        if draft.statement is None or draft.conclusion:
            raise UsageError(f"{draft.scope.name!r} needs one `state`, and after it at most one `qed`")
        recorder.end_chain()
        role, facts = (Role.CITATION, []) if draft.source else (Role.CLAIM, recorder.facts(using))
        fact = recorder.record(
            role,
            draft.statement,
            facts,
            induction=induction,
            remark=draft.source,
            place=draft.place,
            named=True,
        )
        draft.conclusion = fact, because

    @contextmanager
    def _result(self, kind: Kind, name: str, source: str) -> Iterator[Fact]:
        self._need_top_level(f"a {kind}")
        if not name or name in self._names:
            raise UsageError(f"a result needs a name of its own, which {name!r} is not")
        self._names.add(name)
        result, draft = Fact(), _Draft(Scope(name), source)
        try:
            with self._recorder.inside(draft.scope):
                self._draft = draft
                yield result
                if not draft.conclusion:
                    self.qed()
        finally:
            self._draft = None
        assert draft.conclusion
        fact, because = draft.conclusion
        result.conclude(fact.record)
        conclusion = self._recorder.claim(fact, because)
        self._recorder.write(
            document.Theorem(kind, name, draft.setting, conclusion, tuple(draft.scope.blocks), source)
        )

    def matches(
        self,
        result: Fact,
        notes: str,
        *,
        label: str = "",
        text: str = "",
        symbols: Mapping[str, object] | None = None,
    ) -> None:
        """A formula of the notes must follow from the result. It has this `label`, or contains this `text`.

        `notes` is a path from the script's folder. `symbols` maps those of its names that are not ours.
        """
        if not label and not text:
            raise UsageError("say which formula of the notes is meant, with label= or text=")
        if result.record.statement is None:
            raise UsageError(
                "`matches` takes a result of a script: state one that uses the library's theorem"
            )
        file = str(Path(self.file).parent / notes)
        ours = tuple((name, unfolded(formula(value))) for name, value in (symbols or {}).items())
        self.references.append(Reference(result.record.step.key, here(), file, label, text, ours))

    def _own_draft(self, call: str) -> _Draft:
        if self._draft is None or self._recorder.scope is not self._draft.scope:
            raise UsageError(f"`{call}` belongs directly inside `with proof.theorem(...)` or its like")
        return self._draft

    def _need_top_level(self, what: str) -> None:
        if len(self._recorder.scopes) > 1:
            raise UsageError(f"{what} cannot begin inside a result or a block")

    # What has been recorded

    @property
    def steps(self) -> tuple[Step, ...]:
        self._recorder.end_chain()
        return tuple(map(finished, self._recorder.records))

    def foundations(self) -> list[Proof]:
        """The other proofs whose facts this one uses."""
        self._recorder.end_chain()
        owners = (used.scopes[0].owner for record in self._recorder.records for used in record.beneath)
        return [owner for owner in dict.fromkeys(owners) if owner and owner is not self]

    def close(self) -> None:
        """Its script has ended. A step that another script added to it now would never be checked."""
        self._recorder.end_chain()
        self._recorder.scopes[0].open = False
        self._orders = typed_orders(self._recorder.source, self._recorder.names)

    @property
    def document(self) -> Document:
        self._recorder.end_chain()
        return Document(self.title, self.file, tuple(self._recorder.scopes[0].blocks), self._orders)

    @property
    def file(self) -> str:
        return self._recorder.file

    def _repr_markdown_(self) -> str:
        return markdown(self.document, {step.key: step for step in self.steps})


def _prose(part: object) -> Any:
    return part if isinstance(part, str) else part.mention if isinstance(part, Fact) else formula(part).term
