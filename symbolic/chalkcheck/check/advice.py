"""Why a step with a complete context was not proved, and what would help. Nothing here proves or refutes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chalkcheck.kernel.evaluation import Counterexample
from chalkcheck.prove.needs import needs
from chalkcheck.prove.premises import recall
from chalkcheck.prove.search import Prover
from chalkcheck.prove.theory import attempt
from chalkcheck.prove.witness import is_satisfiable
from chalkcheck.refute.rescue import rescuing_assumptions
from chalkcheck.steps import ESTABLISHED, Origin, Outcome, Premise, Step, Verdict
from chalkcheck.terms import FALSE, Op, Term, all_of, in_order, substitute
from chalkcheck.terms.printing import latex

_EFFORT = 0.05  # for one hypothesis
_MOST = 3  # hypotheses named for one result


def contradictory(assumptions: tuple[Term, ...]) -> bool:
    return Prover(assumptions, effort=0.05).find(FALSE, deepest=1) is not None


def undecided(step: Step, prover: Prover, tested: int, needed: Sequence[Term]) -> Outcome:
    """What is known of a step with neither a proof nor a counterexample."""
    sequent = step.sequent
    doubt = (
        f"; nor was it shown that ${latex(all_of(needed))}$, which it needs to be defined" if needed else ""
    )
    if not tested and contradictory(sequent.assumptions):
        return Outcome(Verdict.OPEN, "The assumptions contradict each other.")
    leaps = tuple(latex(folded(step, each)) for each in needs(sequent.claim, prover))
    if tested:
        reason = f"No proof was found{doubt}. It holds at all {tested} points tried."
        return Outcome(Verdict.TESTED, reason, tested=tested, needs=leaps)
    reason = f"No proof was found{doubt}, and it could not be evaluated at any admissible point."
    return Outcome(Verdict.OPEN, reason, needs=leaps)


def unwitnessed(step: Step, assumptions: tuple[Term, ...], needed: Sequence[Term]) -> Outcome:
    """Why a proof does not count, when no values are known to meet its assumptions."""
    what = "The assumptions, with what the step needs to be defined," if needed else "The assumptions"
    if contradictory(assumptions):
        return Outcome(Verdict.OPEN, f"{what} contradict each other.")
    advice = "Give such values with `proof.example`." if step.origin is Origin.SCRIPT else None
    reason = f"{what} imply it, but no values were found that meet them all."
    return Outcome(Verdict.OPEN, reason, suggestion=advice)


def rescue(step: Step, counterexample: Counterexample, effort: float) -> str | None:
    """One more assumption under which a refuted step holds."""
    if step.origin is Origin.NOTES:
        return None
    sequent = step.sequent
    for extra in rescuing_assumptions(sequent, counterexample)[:3]:
        assumptions = (*sequent.assumptions, extra)
        follows = Prover(assumptions, effort=0.05 * effort).establish(sequent.claim)
        if follows and is_satisfiable(assumptions, ()):
            return f"It holds if you also assume ${latex(extra)}$."
    return None


def with_advice(step: Step, outcome: Outcome, effort: float) -> Outcome:
    """Add why the results that a script cites did not give its step. The verdict stays as it is."""
    if step.origin is not Origin.SCRIPT or outcome.verdict in ESTABLISHED:
        return outcome
    cited = [each for each in step.premises if each.name or each.instance]
    obstacles = dict.fromkeys(text for each in cited for text in _obstacles(step, each, effort))
    suggestion = outcome.suggestion
    if outcome.verdict is not Verdict.REFUTED:
        suggestion = suggestion or _next_move(cited, bool(obstacles or outcome.needs))
    return replace(outcome, reason=" ".join([outcome.reason, *obstacles]), suggestion=suggestion)


def _title(premise: Premise) -> str:
    return f"“{premise.name}”" if premise.name else "An earlier step"


def _obstacles(step: Step, premise: Premise, effort: float) -> Iterator[str]:
    if attempt(recall, premise, frozenset()) is None:
        random = [x for x, value in premise.instance if value.random and not x.random]
        why = f": it is about fixed {_listed(random)}, and was given a random value" if random else ""
        yield f"{_title(premise)} cannot be used at these values{why}."
    elif unmet := list(_unmet(step, premise, effort)):
        needed = _listed([folded(step, each) for each in unmet[:_MOST]])
        yield f"{_title(premise)} needs {needed}, which could not be shown here."


def _unmet(step: Step, premise: Premise, effort: float) -> Iterator[Term]:
    """Its hypotheses at the values given, but for those about a symbol whose value is left to the search."""
    assumptions = step.sequent.assumptions
    for hypothesis in premise.sequent.assumptions:
        condition = attempt(substitute, hypothesis, dict(premise.instance))
        if condition is None or condition in assumptions or condition.free & set(premise.general):
            continue
        if not Prover(assumptions, step.premises, _EFFORT * effort).establish(condition):
            yield condition


def _next_move(cited: list[Premise], gap_is_known: bool) -> str:
    for premise in cited:
        if premise.name and premise.general:
            return (
                f"Say with `.at(...)` at which {_listed(in_order(premise.general))} to use {_title(premise)}."
            )
    if gap_is_known:
        return "Claim what it needs in a step of its own, and list that in `using`."
    return "Take it in smaller steps, or list in `using` a result that gives it."


def _listed(terms: list[Term]) -> str:
    return " and ".join(f"${latex(each)}$" for each in terms)


def folded(step: Step, term: Term) -> Term:
    """The term with the author's names for what the step defines."""
    names = {step.unfold(symbol): symbol for symbol, value in step.definitions if value.args and value.free}
    named = attempt(substitute, term, {x: name for x, name in names.items() if x.op is not Op.LAMBDA})
    return term if named is None else named
