"""The search for the one small edit that makes a failing step provable.

Most steps that fail with their symbols free are right, and their context is missing. So the weaker the
evidence that an edit gives, the more is asked of the context.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from chalkcheck.argument import plausibility, ranges
from chalkcheck.argument.attempts import Attempts
from chalkcheck.argument.proofs import EFFORT, Grounds, Proof, Search
from chalkcheck.argument.trials import convexity, second_look, solved, trial
from chalkcheck.argument.views import gist, is_sampled, mentions, outline, results
from chalkcheck.kernel.evaluation import World, holds
from chalkcheck.prove.samples import is_numerical
from chalkcheck.read.formula import occurrences
from chalkcheck.read.scope.symbols import variables
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.edits import Edit, edits
from chalkcheck.rules.slips import Slip
from chalkcheck.steps import Step
from chalkcheck.terms import (
    INTEGER,
    MOMENTS,
    REAL,
    RELATIONS,
    ZERO,
    Op,
    SortError,
    Term,
    build,
    equal,
    fits,
    subterms,
)
from chalkcheck.terms.opaque import is_arbitrary, opaque, spine, template_of

_BY_CASES = (
    Op.MIN,
    Op.MAX,
    Op.ABS,
    Op.INDICATOR,
    Op.IF,
    Op.FLOOR,
    Op.CEILING,
)  # an equation with these may hold on a range
MOST_EDITS, MOST_TRIALS, MOST_PROOFS = 400, 14, 3


class Hunt:
    """The search among the edits, which gives up after so many evaluations, trials and proofs."""

    def __init__(self, step: Step, grounds: Grounds, source: Term | None = None) -> None:
        assert step.claim is not None
        self.step, self.written, self.claim = step, step.claim, step.sequent.claim
        self.base = grounds
        self.source = source  # the formula that the step restates
        self.trials, self.proofs = MOST_TRIALS, MOST_PROOFS
        self.worlds: dict[tuple[Term, ...], list[World]] = {}

    @cached_property
    def known(self) -> tuple[Term, ...]:
        """All that the text says of the symbols, assumed or not, but for identities."""
        facts = self.base.facts
        earlier = [each for each in results(self.step) if trial(each, facts).counterexample]
        return (*facts, *mentions(self.step), *earlier)

    def correction(self) -> Correction | None:
        if not (self.step.complete or _is_balanced(self.claim, self.base.facts)):
            return None
        for edit in islice(self.candidates(), MOST_EDITS):
            with suppress(SortError):
                if (found := self.examine(edit)) is not None:
                    return found
            if self.trials <= 0 or self.proofs <= 0:
                break
        return None

    def candidates(self) -> Iterator[Edit]:
        """An edit that merely copies a formula is no evidence: the step may be another case of it."""
        said = [gist(each) for each in self.base.facts if each.op is Op.EQ or each == self.source]
        for edit in edits(self.written):
            sides = [outline(side) for side in edit.claim.args]
            identical = edit.claim.op is not Op.FORALL and len(sides) == 2 and sides[0] == sides[1]
            copied = bool(said) and gist(self.step.unfold(edit.claim)) in said
            if self.step.complete:
                if self.claim.free or edit.slip is not Slip.RELATION or self.claim.op is not Op.EQ:
                    yield edit
            elif not (identical or copied) and self.is_admissible(edit):
                yield edit

    def is_admissible(self, edit: Edit) -> bool:
        """Could this edit be evidence at all, given what was not read?"""
        old, new = _conclusion(self.written), _conclusion(edit.claim)
        if opaque(self.claim) and _unknown_parts(self.written) != _unknown_parts(edit.claim):
            return False
        if edit.is_in_a_condition or edit.picks_another_moment:
            return False
        if old.op is new.op is Op.EQ or self.written.op is Op.IFF:
            return edit.slip is not Slip.SYMBOL or not (
                self.step.reading.loose or self.known != self.base.facts
            )
        if old.op not in RELATIONS or edit.slip is Slip.SYMBOL or _unknown_parts(self.claim) or not new.free:
            return False
        against_a_number = not all(side.free for side in old.args)
        if old.op is Op.EQ:
            if any(side.op is Op.VARIABLE for side in old.args):  # an assignment, or a definition
                return False
            cases = any(part.op in _BY_CASES or part.spelling == "root" for part in subterms(old))
            return not (self.step.reading.loose or against_a_number or cases)
        if _is_a_bare_tail(self.claim, self.base.facts):
            return False  # Its grounds are elsewhere, and an edit could only make it idle.
        if new.op is not old.op:
            return not (against_a_number and (self.step.reading.loose or bool(results(self.step))))
        left, right = (side.free for side in _conclusion(self.claim).args)
        if not self.is_deduction and not against_a_number and left.isdisjoint(right) and not self.base.facts:
            return False  # it is a condition on its symbols
        if edit.slip in (Slip.FACTOR, Slip.NUMBER) and _drops_a_term(old):
            return False  # What is kept was copied rightly, and the author may know the sign of the rest.
        if edit.slip is Slip.FACTOR and edit.old.free > edit.new.free and _drops_a_term(new):
            return False  # Without its γ, the bound of a contraction says nothing.
        if edit.slip is Slip.INDEX and _recurs(old) - _recurs(new):
            return False  # A bound on xₜ by xₜ₋₁ has its grounds elsewhere, and one by xₜ is idle.
        if edit.slip is Slip.RELATION:  # inside an event
            return True
        if _events(self.written) != _events(edit.claim):
            return False  # an event that cannot happen meets any bound
        if against_a_number and edit.slip is Slip.EXPONENT:  # any square is at least 0
            return False
        return not self.step.reading.loose or self.is_deduction or any(map(convexity, self.base.facts))

    @property
    def is_deduction(self) -> bool:
        return self.source is not None or self.written.op in (Op.IMPLIES, Op.IFF)

    def examine(self, edit: Edit) -> Correction | None:
        edited = self.step.unfold(edit.claim)
        identity = _conclusion(self.written).op is _conclusion(edit.claim).op is Op.EQ
        grounds = self.grounds(identity)
        if not self.survives(edited, grounds.facts) or self.only_vanishes(edited, grounds.facts):
            return None
        if (
            not self.step.complete
            and not (identity and not self.is_deduction)
            and not self.is_sharp(edit, grounds)
        ):
            return None
        self.proofs -= 1
        search = Search(edited, grounds)
        proof = search.run(3 * EFFORT) or (search.run(7 * EFFORT) if self.proofs == MOST_PROOFS - 1 else None)
        proof = proof or self.by_the_library(edit)
        if not proof:
            return None
        facts = tuple(dict.fromkeys((*grounds.facts, *proof.provided)))
        failure = None if self.step.complete else second_look(self.claim, facts).counterexample
        message = f"It fails as written, and holds once one {edit.slip} is changed."
        return Correction(message, edit.claim, facts, failure) if failure or self.step.complete else None

    def by_the_library(self, edit: Edit) -> Proof | None:
        """With the theorem that the author names, or with one that fits."""
        return None if self.step.complete else Attempts(replace(self.step, claim=edit.claim)).by_theorems()

    def grounds(self, identity: bool) -> Grounds:
        """The grounds with plain ranges, if the step fails within those too."""
        claim, facts = self.claim, self.base.facts
        by_cases = any(
            part.op in _BY_CASES or part.spelling == "root" for part in subterms(claim)
        )  # |x| = −x
        ladder = [
            ranges.positive(claim, facts, evident=by_cases or not identity),
            ranges.positive(claim, facts, evident=True),
        ]
        if identity and any(part.op is Op.LN for part in subterms(claim)):
            ladder.insert(0, ranges.fractional(claim, facts))
        if not identity and any(part.spelling == "probability" for part in subterms(claim)):
            ladder.insert(0, (*ladder[-1], *(each for each in ranges.positive(claim, facts) if each.random)))
        wider = (self.base.granting(plain) for plain in ladder if not self.step.complete)
        return next((each for each in wider if second_look(claim, each.facts).counterexample), self.base)

    def survives(self, edited: Term, facts: tuple[Term, ...]) -> bool:
        """Does it hold where the step and the other edits have failed, and at some new points?"""
        if facts not in self.worlds:
            first = second_look(self.claim, facts).counterexample
            self.worlds[facts] = [first.world] if first else []
        worlds = self.worlds[facts]
        work = 4_000 if edited.free else 60_000
        tried = solved(edited, facts)[0]
        if any(holds(tried, world.values, weights=world.weights, work=work) is False for world in worlds):
            return False
        self.trials -= 1
        found = trial(edited, facts) if edited.free else trial(edited, facts, 0.5)
        if edited.free and edited.op is not Op.EQ and is_numerical(edited):
            found = second_look(edited, facts)
        self.trials -= 3 * (found.counterexample is None and not found.tested and bool(edited.free))
        if found.counterexample is not None:
            worlds.insert(0, found.counterexample.world)
        return found.counterexample is None and (found.tested > 0 or not edited.free)

    def only_vanishes(self, edited: Term, facts: tuple[Term, ...]) -> bool:
        """There are many ways to make a side 0, so it is no evidence that both sides then are."""
        if self.step.complete or edited.op is not Op.EQ or ZERO in self.written.args or not edited.free:
            return False
        if not fits(edited.args[0].sort, REAL):
            return False
        found = trial(equal(edited.args[0], ZERO), facts, 0.3)
        return found.counterexample is None and found.tested > 0

    def is_sharp(self, edit: Edit, grounds: Grounds) -> bool:
        """An inequality is easy to weaken until it holds. The edit must do no more than is needed.

        And the step must fail at a point that meets everything which the text says nearby.
        """
        edited = self.step.unfold(edit.claim)
        if self.is_deduction:
            source, target = (self.source, edited) if self.source is not None else edited.args
            others = tuple(fact for fact in grounds.facts if fact != source)
            return trial(source, (*others, target), 0.3).counterexample is None
        if not self.fails_given_all(
            grounds, flipped=edit.slip is Slip.RELATION and self.claim.op is not Op.EQ
        ):
            return False
        if edit.slip is Slip.RELATION and edited.op is not self.claim.op:
            return True
        if (large := plausibility.large(self.claim, self.base.facts)) and not self.fails(large):
            return False
        (left, right), (new_left, new_right) = self.claim.args, edited.args
        nearly = build(edited.op, left + 7 * new_left, right + 7 * new_right)
        return trial(nearly, grounds.facts, 0.3).counterexample is not None

    def fails_given_all(self, grounds: Grounds, *, flipped: bool) -> bool:
        """Where hardly a point meets all that is said, a step whose reverse can be proved is still wrong."""
        known = self.known
        if self.claim.op is Op.EQ:  # Formulas in other symbols may bound a thing, but hardly give its value.
            own = {each for term in (self.claim, *grounds.facts, *mentions(self.step)) for each in term.free}
            known = tuple(each for each in known if len(each.free - own) <= 1)
        found = trial(self.claim, (*known, *grounds.granted), 0.3)
        if not found.counterexample and found.tested < 3:
            found = trial(self.claim, (*filter(is_sampled, known), *grounds.granted), 0.3)
        return found.counterexample is not None or (flipped and found.tested < 3)

    def fails(self, more: tuple[Term, ...]) -> bool:
        return trial(self.claim, (*self.base.facts, *more), 0.25).counterexample is not None


def _is_balanced(claim: Term, facts: tuple[Term, ...]) -> bool:
    """No edit mends an equation whose sides speak of quite different things."""
    if claim.op is not Op.EQ:
        return True
    left, right = (set(variables(side)) for side in claim.args)
    spoken_of = {each for fact in facts for each in variables(fact)}
    return len((left ^ right) - spoken_of) <= max(2, len(left & right))


def _is_a_bare_tail(claim: Term, facts: tuple[Term, ...]) -> bool:
    """Is it a fixed bound on the chances of events, about whose random variables nothing is known?"""
    sides = [each for each in claim.args if any(x.random for x in each.free)]
    chancy = {x for x in claim.free if x.random}
    means = [x for each in sides for x in occurrences(each) if x.op in MOMENTS]
    are_chances = len(sides) == 1 and bool(means) and all(each.spelling == "probability" for each in means)
    return are_chances and all(chancy.isdisjoint(each.free) for each in facts)


def _events(term: Term) -> list[Term]:
    return [term] if term.op is Op.INDICATOR else [each for part in term.args for each in _events(part)]


def _conclusion(claim: Term) -> Term:
    return claim.args[1] if claim.op in (Op.IMPLIES, Op.IFF) else claim


def _unknown_parts(claim: Term) -> frozenset[Term]:
    """The applications of notation whose meaning is unknown. A gradient may be any vector, so is not one."""
    parts: set[Term] = set()
    pending = [claim]
    for part in pending:
        template = template_of(spine(part)[0])
        if template is None or is_arbitrary(spine(part)[0]) or template.startswith(("\\nabla", "\\partial")):
            pending += part.args if template is None else [each.args[1] for each in spine(part)[1]]
        else:
            parts.add(part)
    return frozenset(parts)


def _recurs(relation: Term) -> set[Term]:
    """The sequences that it has at several indices."""
    entries = {x for x in subterms(relation) if x.op is Op.APPLY and x.args[1].sort == INTEGER}
    return {each for each, count in Counter(x.args[0] for x in entries).items() if count > 1}


def _drops_a_term(relation: Term) -> bool:
    fewer, more = sorted(({*map(outline, x.args if x.op is Op.ADD else [x])} for x in relation.args), key=len)
    return fewer < more
