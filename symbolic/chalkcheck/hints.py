"""What the reader passes on with a step, besides what the step asserts.

Hints guide the searches and the rules, and say which provisos a reading owes. The kernel never sees them.
"""

from dataclasses import dataclass

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.terms import Term

IN_SOME_CASES = "it is said of some cases only"  # a hedge, as after "otherwise"


@dataclass(frozen=True)
class Offer:
    """Something that notes have said without assuming it here. A proof lists it, unless it is proved."""

    statement: Term  # with the step's definitions not written out
    law: Term | None = None  # the same for all values of the symbols that stand for any
    sources: tuple[Sequent, ...] = ()  # the steps that say it. It is void unless all are among the premises
    near: bool = True  # it was said in this section, or is cited
    stated: bool = False  # it is a definition or a hypothesis
    on_trust: bool = True  # else it is of use only if its sources are established, as a proof's lines are
    cited: bool = False  # the author points to it
    usual: bool = False  # it goes without saying, as that a density has the integral 1
    choices: tuple[tuple[Term, Term], ...] = ()  # the values that it has for some letters of its sources


@dataclass(frozen=True)
class Reading:
    """How sure the reader is of a step and of its context."""

    alternatives: tuple[Term, ...] = ()  # other ways to read the claim
    likely: Term | None = None  # the claim as a bound on its chance, if it holds "with probability 1 − δ"
    offers: tuple[Offer, ...] = ()  # the most relevant first
    declared: tuple[Term, ...] = ()  # those of the assumptions that come from comments
    guessed: tuple[Term, ...] = ()  # symbols taken with no evidence as integers, or as constant under an E
    unsized: tuple[str, ...] = ()  # the names of the arrays whose sizes the text does not give
    foreign: bool = False  # the text works in another arithmetic too, as of complex numbers or residues
    theorems: tuple[str, ...] = ()  # the usual names of those that the author cites here
    helped: bool = False  # a comment gives its reason or a stepping stone, or it is such a stone
    dependent: bool = False  # the text has denied or disclaimed independence
    unconventional: tuple[str, ...] = ()  # a piece of each convention that the text goes against
    hedge: str = ""  # why a counterexample would not show a mistake
    disowned: bool = False  # the hedge is that the text calls it into question
    doubted: tuple[str, ...] = ()  # if the hedge is only that a hypothesis may be missing, the letters in it
    ignored: tuple[str, ...] = ()  # the rules that a comment or the settings turn off here
    loose: bool = False  # hypotheses such as "f is convex" were left out: they may explain an inequality
    restates: Term | None = None  # the formula before it, if the text offers it as another form of that
    following: Term | None = None  # the next link of its chain
    markdown: bool = False  # comments are spelled as in Markdown
    rivals: tuple[tuple[str, Term], ...] = ()  # a proviso, and the claim as it is read without that
    presumable: tuple[Term, ...] = ()  # what custom may add: that n is whole, that σ-algebras are nested
    laws: tuple[Term, ...] = ()  # facts about one index, as they are if meant for every index
