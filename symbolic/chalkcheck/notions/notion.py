"""What a notion is: how it is written, what it takes, and what it means."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from chalkcheck.terms import REAL, Function, Op, Sort, SortError, Term, all_of, conjuncts, subterms
from chalkcheck.terms.opaque import spine, template_of, uninterpreted
from chalkcheck.terms.printing import latex

BY_DEFINITION = "by definition"  # how a fact is spelled that holds whatever else is assumed


class Kind(Enum):
    """Of an argument, as far as the reader needs to know."""

    NUMBER = auto()
    MATRIX = auto()
    LAW = auto()  # N(0, 1), or a letter for one
    RANDOM = auto()  # a random number
    VARIABLES = auto()  # some random variables, which are passed as their σ-algebra
    PROCESS = auto()  # a random sequence, named by its letter or by its general term
    ENTRIES = auto()  # the p of p₁, …, pₙ


@dataclass
class Known:
    """The step in which a notion stands, and a record of what its unfolding takes for granted."""

    claim: Term
    assumptions: tuple[Term, ...]
    unusual: frozenset[str] = frozenset()  # the conventions that are not to be followed
    conventions: dict[str, None] = field(default_factory=dict)
    presumed: dict[str, None] = field(default_factory=dict)
    granted: list[Term] = field(default_factory=list)

    def by_convention(self, proviso: str) -> bool:
        """Follow the usual convention where authors differ. The verdict lists it, if it hinges on it."""
        self.conventions[proviso] = None
        return proviso not in self.unusual

    def presume(self, proviso: str) -> None:
        """Notes that use the notation say as much, but a lone claim must list it."""
        self.presumed[proviso] = None

    def grant(self, domain: Term) -> None:
        """Likewise what the notation needs in order to be defined, which is then assumed."""
        expect(domain.free <= all_of([self.claim, *self.assumptions]).free)
        for part in (each for each in conjuncts(all_of([domain])) if each not in self.assumptions):
            self.granted.append(part)
            if part.free:
                self.presume(latex(part))


@dataclass(frozen=True)
class Case:
    """A special case, which can be evaluated where the general one cannot."""

    values: Mapping[Term, Term]
    conditions: tuple[Term, ...] = ()
    described: tuple[tuple[str, str], ...] = ()  # symbols with their values, in LaTeX


@dataclass(frozen=True)
class Criterion:
    """A claim that settles another, though it says more."""

    claim: Term
    holds: bool = True  # else it shows that the other is false
    proviso: str = ""
    given: tuple[Term, ...] = ()  # what its proof may assume


@dataclass(frozen=True, eq=False)
class Notion:
    name: str
    summary: str  # for the docs
    example: tuple[str, ...]  # a claim that is established, and its assumptions
    printed: str = ""  # the template of its symbol
    symbols: str = ""  # a pattern for its templates, if it has several
    letters: str = ""  # a pattern for the ordinary functions that stand for it by convention
    is_in: Callable[[Term], bool] | None = None  # a test for a term that has it by some other convention
    sort: Sort = REAL
    spellings: tuple[str, ...] = ()  # of its name before a bracket, without fonts
    in_sympy: str = ""  # the name of the function by which a script writes it
    takes: tuple[Kind, ...] = ()
    # Its wordings as a property, where $ is a formula. Each makes the statement from its subject and those.
    wordings: Mapping[str, Callable[..., Term]] = field(default_factory=dict)
    meaning: Callable[..., Term | None] | None = None  # the defining term, from a `Known` and the arguments
    base: "Notion | None" = None  # the notion that its defining term is made of
    around: Callable[[Known, Term], Term | None] | None = None  # that of some other term of the step
    facts: Callable[[Known, list[Term]], Iterable[Term]] | None = None  # about its uses that stay folded
    case: Callable[[Known, list[Term]], Case] | None = None
    criteria: Callable[..., Iterable[Criterion]] | None = None  # for a claim that is this notion
    equated: Callable[[Known, Term, Term], Iterable[Criterion]] | None = None  # or that two uses are equal

    def __call__(self, *arguments: Term) -> Term:
        return uninterpreted(self.printed, self.sort, *arguments)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self.symbols or re.escape(self.printed))

    def has(self, symbol: Term) -> bool:
        if template := template_of(symbol):
            return self._pattern.fullmatch(template) is not None
        is_a_function = symbol.op is Op.VARIABLE and isinstance(symbol.sort, Function)
        return is_a_function and re.fullmatch(self.letters, symbol.name) is not None

    def arguments(self, term: Term) -> list[Term] | None:
        """Those of the term, if it is a use of this notion."""
        symbol, applications = spine(term)
        is_whole = not isinstance(term.sort, Function) or term.sort == self.sort
        return [each.args[1] for each in applications] if is_whole and self.has(symbol) else None

    def uses(self, *terms: Term) -> list[Term]:
        return [each for each in subterms(*terms) if self.arguments(each) is not None]


def expect(condition: object, complaint: str = "the notion does not apply") -> None:
    """If it fails, the notion stays folded, or the formula is not read."""
    if not condition:
        raise SortError(complaint)
