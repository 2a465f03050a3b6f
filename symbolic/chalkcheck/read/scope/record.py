"""What has been read so far, whatever its scope: the steps, and the chain that the next formula may go on."""

from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from chalkcheck.read.formula import Formula, Kind, Link, Scope, read_formula
from chalkcheck.read.prose.clauses import Sentence
from chalkcheck.read.scope.facts import Fact
from chalkcheck.read.source.tree import Comment
from chalkcheck.remarks import Place
from chalkcheck.steps import Role, Step
from chalkcheck.terms import ONE, RELATIONS, ZERO, Op, SortError, Term, build, subterms

_LONGEST_SUMMED_UP = 30  # links
_SIGNS = {"=": Op.EQ, "<": Op.LT, ">": Op.GT, r"\le": Op.LE, r"\ge": Op.GE}


@dataclass
class Stretch:
    """A chain, which may run on over several formulas. Later steps mostly use what it says of its ends."""

    first: Term | None = None
    last: Term | None = None
    relation: Op | None = Op.EQ  # between the two; None if they are not comparable
    steps: list[Step] = field(default_factory=list)
    length: int = 0

    def extend(self, link: Link, sign: str, step: Step | None) -> None:
        op = _SIGNS.get(sign.removesuffix("q")) if link.claim is None else link.claim.op
        left, self.last = link.claim.args if link.claim is not None and op in RELATIONS else (None, None)
        self.first = self.first if self.length else left
        self.relation = _composed(self.relation, op) if link.kind in (Kind.PLAIN, Kind.DEFINITION) else None
        self.length += 1
        if step and step.role is Role.CLAIM and self.length <= _LONGEST_SUMMED_UP:
            self.steps.append(step)

    @property
    def ends(self) -> Term | None:
        if (
            self.first is not None
            and self.last is not None
            and self.relation
            and self.length <= _LONGEST_SUMMED_UP
        ):
            with suppress(SortError):
                return build(self.relation, self.first, self.last)
        return None

    def recursion_for(self, claim: Term) -> Term | None:
        """Its ends, if they say aₖ₊₁ ≤ γaₖ and the next link goes back to a₀."""
        if (ends := self.ends) is None:
            return None
        starts = (x.args for x in subterms(claim.args[-1]) if x.op is Op.APPLY and x.args[1] in (ZERO, ONE))
        for sequence, _ in starts:
            indices = [{x.args[1] for x in subterms(side) if x.args[:1] == (sequence,)} for side in ends.args]
            if all(indices) and indices[0] != indices[1] and all(x.free for each in indices for x in each):
                return ends
        return None


@dataclass
class Record:
    """What has been read so far, whatever its scope."""

    steps: list[Step] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)  # the letters of this section's earlier sentences
    formula: Formula | None = None  # the latest with steps, from which a chain may run on
    run: Stretch = field(default_factory=Stretch)
    premises: deque[Term | None] = field(default_factory=lambda: deque(maxlen=50))  # of the latest chains
    skip: Comment | None = None
    cited: list[Sentence] = field(default_factory=list)  # by comments, for the next formula
    stones: tuple[Fact, ...] = ()  # the same of stepping stones
    _on_line: Counter[tuple[str, int]] = field(default_factory=Counter)
    _read: tuple[Scope | None, dict[tuple[str, str], Formula]] = (None, {})

    def read(self, text: str, scope: Scope, *, runs_on: bool = False) -> Formula:
        """A sentence may look at a formula several times, and mostly in the same scope."""
        if self._read[0] is not scope or len(self._read[1]) > 200:
            self._read = (scope, {})
        previous = self.formula if runs_on else None
        key = (text, previous.text if previous else "")
        if key not in self._read[1]:
            self._read[1][key] = read_formula(text, scope, previous)
        return self._read[1][key]

    def note_equation_for(self, symbol: Term) -> None:
        """A second equation for V^π or for MSE(θ) is a claim, though neither is a mere letter."""
        if symbol.op is Op.VARIABLE:
            self.seen.add(symbol.name)

    def key(self, place: Place) -> str:
        self._on_line[place.file, place.line] += 1
        return f"{place.file}:{place.line}:{self._on_line[place.file, place.line]}"

    def revise(self, keys: set[str], change: Callable[[Step], Step]) -> None:
        found = (at for at in reversed(range(len(self.steps))) if self.steps[at].key in keys)
        for at in islice(found, len(keys)):
            self.steps[at] = change(self.steps[at])

    def interrupt(self) -> None:
        """No chain runs on over a title."""
        self.formula = None
        self.premises.clear()


def _composed(first: Op | None, second: Op | None) -> Op | None:
    if first is Op.EQ or second is Op.EQ:
        return second if first is Op.EQ and second in RELATIONS else first if second is Op.EQ else None
    for weak, strict in ((Op.LE, Op.LT), (Op.GE, Op.GT)):
        if {first, second} <= {weak, strict}:
            return strict if strict in (first, second) else weak
    return None
