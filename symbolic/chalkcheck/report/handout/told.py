"""What the page has told its reader so far.

A step was checked under certain hypotheses and definitions, which may come from another script or from a
part that this edition leaves out. Whatever of them the page has not said is said before the step.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from chalkcheck.report.handout.wording import is_increasing, is_plain
from chalkcheck.steps import Role, Step
from chalkcheck.terms import INTEGER, Term, conjuncts, free_variables
from chalkcheck.terms.opaque import spine, template_of

Meaning = tuple[Term, Term]  # a symbol, and its value written out; itself if it is arbitrary


@dataclass
class Told:
    meanings: dict[str, Meaning] = field(default_factory=dict)  # by the name of the symbol
    hypotheses: set[Term] = field(default_factory=set)  # with their definitions written out
    conventions: set[str] = field(default_factory=set)  # of notions, as that the λ of Exp(λ) is the rate

    def inner(self) -> "Told":
        return Told(dict(self.meanings), set(self.hypotheses), set(self.conventions))

    def learn(self, meanings: Iterable[Meaning]) -> None:
        """Integers come first, as they may be the sizes of the others."""
        for meaning in sorted(meanings, key=lambda each: each[0] != each[1] or each[0].sort != INTEGER):
            name = meaning[0].name
            if self.meanings.get(name) != meaning and not self.knows(meaning):
                self.release(name)
                self.meanings = {x: old for x, old in self.meanings.items() if not _mentions(old[1], name)}
            self.meanings[name] = meaning

    def release(self, name: str) -> None:
        """The symbol is taken afresh, so the reader no longer supposes anything of it."""
        self.hypotheses = {each for each in self.hypotheses if not _mentions(each, name)}

    def assume(self, hypotheses: Iterable[tuple[Term, Step]]) -> None:
        self.hypotheses |= {step.unfold(part) for each, step in hypotheses for part in conjuncts(each)}

    def knows(self, meaning: Meaning) -> bool:
        """A symbol of which nothing has been said is a real number."""
        symbol, value = meaning
        if symbol.name in self.meanings:
            return self.meanings[symbol.name] == meaning
        return symbol == value and is_plain(symbol)

    def unexplained(self, step: Step) -> list[Meaning]:
        """The step's symbols that the reader does not know, or knows as something else."""
        return [meaning for meaning in meanings_in(step) if not self.knows(meaning)]

    def unsaid(self, step: Step) -> list[Term]:
        new = [each for each in step.assumptions if step.unfold(each) not in self.hypotheses]
        return [each for each in new if not is_increasing(each)]


def meanings_in(step: Step) -> list[Meaning]:
    """First the arbitrary symbols, then each abbreviation after those that it uses."""
    assert step.claim is not None
    terms = [step.claim, *(step.assumptions if step.role not in (Role.DEFINITION, Role.HYPOTHESIS) else ())]
    needed, defined = set(free_variables(*terms)), list[Term]()
    for symbol, value in reversed(step.definitions):
        if symbol in needed:
            needed |= value.free
            defined.insert(0, symbol)
    if step.role is Role.DEFINITION:  # Its parameters stand for nothing outside it.
        needed -= {application.args[1] for application in spine(step.claim.args[0])[1]}
    arbitrary = [x for x in free_variables(*needed.difference(defined)) if template_of(x) is None]
    return [(symbol, step.unfold(symbol)) for symbol in (*arbitrary, *defined)]


def _mentions(term: Term, name: str) -> bool:
    return any(symbol.name == name for symbol in term.free)
