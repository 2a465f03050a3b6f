"""Random walks through the kernel's rules, with each theorem on the way checked in finite models."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

from chalkcheck.kernel.assertions import conclusion_of, hypotheses_of
from chalkcheck.kernel.theorem import Refusal
from chalkcheck.terms import SortError, all_of, in_order
from kernel.composition.models import ExtendedModel
from kernel.composition.moves import MOVES, Moves
from kernel.composition.spaces import random_model

STEPS, MODELS, LARGEST = 40, 4, 120
# The rules that compose others, or that substitute, come up more often.
WEIGHTS = {"logic.specialize": 20, "logic.rewrite": 8, "logic.congruence": 6, "logic.cite": 6}
WEIGHTS |= dict.fromkeys(["logic.modus_ponens", "logic.regroup", "logic.discharge", "logic.necessitate"], 3)


class Unsound(AssertionError):
    """A theorem is false in a model."""


@dataclass
class Tally:
    made: Counter = field(default_factory=Counter)  # theorems, by their last rule
    confirmed: Counter = field(default_factory=Counter)  # those found true where their hypotheses hold
    refused: int = 0


def walk(seed, tally, solver, names=None):
    """Raises `Unsound`, with the proof, at the first false theorem. The rules are random unless named."""
    chance = Random(seed)
    moves, models = (
        Moves(chance, solver),
        [random_model(Random(f"{seed} {i}")) for i in range(MODELS)],
    )
    seen = set()

    def check(theorem):
        if theorem not in seen:
            seen.add(theorem)
            for premise in theorem.premises:
                check(premise)
            truths = [truth for model in models for truth in _truths(theorem, model)]
            if False in truths:
                raise Unsound("\n".join([f"Walk {seed} has proved a falsehood:", *_proof(theorem)]))
            tally.made[theorem.rule] += 1
            tally.confirmed[theorem.rule] += True in truths

    for name in names or chance.choices(list(MOVES), [WEIGHTS.get(name, 1) for name in MOVES], k=STEPS):
        try:
            theorem = MOVES[name](moves)
        except (Refusal, SortError):
            tally.refused += 1
            continue
        check(theorem)
        if not theorem.citations and theorem.conclusion.size <= LARGEST:
            moves.theorems.append(theorem)


def _truths(theorem, model):
    """What the conclusion comes to at each outcome where the hypotheses certainly hold."""
    if theorem.citations:
        yield from _truths_of_a_citation(theorem, model)
        return
    hypotheses = all_of(in_order(theorem.hypotheses))
    yield from (model.truth(theorem.conclusion, i) for i in model.outcomes if model.truth(hypotheses, i))


def _truths_of_a_citation(theorem, model):
    """What a step gives must follow from what it says, with ±∞ as values; and what it asks must imply it."""
    (sequent,), step = theorem.citations, ExtendedModel(model)

    def holds(reading, *propositions):
        truths = {reading.truth(all_of(propositions), outcome) for outcome in model.outcomes}
        return None if None in truths else False not in truths

    assumed, claimed = holds(step, *sequent.assumptions), holds(step, sequent.claim)
    if claimed:
        yield holds(model, theorem.conclusion)
    if assumed:
        yield holds(model, *hypotheses_of(sequent))
    if assumed is False and holds(model, *in_order(theorem.hypotheses)):
        yield False
    if claimed is False and holds(model, conclusion_of(sequent)):
        yield False


def _proof(theorem, depth=0):
    cited = f" citing {list(theorem.citations)}" if theorem.citations else ""
    yield f"{'  ' * depth}{theorem.rule}: {in_order(theorem.hypotheses)} ⊢ {theorem.conclusion}{cited}"
    for premise in theorem.premises:
        yield from _proof(premise, depth + 1)
