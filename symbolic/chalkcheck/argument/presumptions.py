"""What the reader took for granted of a step's symbols, and its proof needs."""

from collections.abc import Iterator
from contextlib import suppress

from chalkcheck.argument import ranges
from chalkcheck.argument.proofs import Grounds, find_proof
from chalkcheck.argument.trials import trial
from chalkcheck.argument.views import is_sampled, relevant
from chalkcheck.read.scope.symbols import recast, variables
from chalkcheck.steps import Step
from chalkcheck.terms import INTEGER, REAL, Function, SortError, variable, whole
from chalkcheck.terms.opaque import opaque
from chalkcheck.terms.printing import latex


def presumptions(step: Step) -> tuple[str, ...]:
    """The provisos for what the reader took for granted of the symbols."""
    assert step.claim is not None
    numbers = [each for each in variables(step.claim) if each.sort == REAL and not opaque(each)]
    real = [rf"{', '.join(map(latex, numbers))} \in \mathbb{{R}}"] if step.reading.foreign and numbers else []
    return (*_constants(step), *_integers(step), *real)


def _integers(step: Step) -> Iterator[str]:
    """Those taken as whole that need not be, if the step fails between the integers."""
    for each in (each for each in step.reading.guessed if each.sort == INTEGER):
        with suppress(SortError):
            changes = {each: variable(each.name)}
            claim, *assumed = (recast(term, changes) for term in (step.sequent.claim, *relevant(step)))
            facts = (*filter(is_sampled, assumed), *ranges.positive(claim, assumed))
            if trial(claim, facts).counterexample and not _fails_as_it_stands(step):
                yield latex(whole(changes[each]))


def _fails_as_it_stands(step: Step) -> bool:
    claim, assumed = step.sequent.claim, tuple(filter(is_sampled, relevant(step)))
    return trial(claim, (*assumed, *ranges.positive(claim, assumed))).counterexample is not None


def _constants(step: Step) -> tuple[str, ...]:
    """Those taken as constant, unless the step holds if they are random."""
    guessed = [each for each in step.reading.guessed if each.sort != INTEGER]
    changes = {each: variable(each.name, each.sort, random=True) for each in guessed}
    with suppress(SortError):
        claim, *assumed = (recast(each, changes) for each in (step.sequent.claim, *relevant(step)))
        if guessed and not trial(claim, tuple(assumed)).counterexample:
            proof = find_proof(claim, Grounds(tuple(assumed)))
            if proof is not None and not proof.provided:
                return ()
    words = {each: "not random" if isinstance(each.sort, Function) else "constant" for each in guessed}
    return tuple(rf"{latex(each)} \text{{ is {said}}}" for each, said in words.items())
