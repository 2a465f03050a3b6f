from dataclasses import replace

import pytest

from chalkcheck.check.linker import link
from chalkcheck.kernel.sequent import Lemma, Sequent
from chalkcheck.library.index import theorems
from chalkcheck.remarks import Place
from chalkcheck.steps import Origin, Outcome, Premise, Result, Role, Step, Verdict
from chalkcheck.terms import variable


def claim_of(key):
    return variable(key) > 0


def result(key, *uses, verdict=Verdict.PROVED, role=Role.CLAIM, origin=Origin.SCRIPT, **outcome):
    premises = tuple(Premise(use, Sequent((), claim_of(use))) for use in uses)
    step = Step(key, Place("course", 1, ""), origin, role, claim_of(key), premises=premises)
    return Result(step, Outcome(verdict, "", uses=uses, **outcome))


def linked(*results):
    """A premise that is a step of the run gets that step's kind of sequent, as it does in a script."""
    kinds = {each.step.key: type(each.step.sequent) for each in results}

    def offered(premise):
        return replace(premise, sequent=kinds.get(premise.key, Sequent)(**vars(premise.sequent)))

    steps = [replace(each.step, premises=tuple(map(offered, each.step.premises))) for each in results]
    return link([Result(step, each.outcome) for step, each in zip(steps, results, strict=True)])


def verdicts(*results):
    return [each.outcome.verdict for each in linked(*results)]


def test_citations_are_inherited_at_any_depth_and_in_any_order():
    chain = [result(f"s{n}", f"s{n - 1}") for n in range(2000, 0, -1)]
    last, *_ = linked(*chain, result("s0", verdict=Verdict.STATED, role=Role.CITATION))
    assert (last.outcome.verdict, last.outcome.rests_on) == (Verdict.PROVED, ("s0",))


@pytest.mark.parametrize("verdict", sorted(set(Verdict) - {Verdict.PROVED}))
def test_a_script_step_needs_its_premises_proved(verdict):
    assert verdicts(result("a", verdict=verdict), result("b", "a"), result("c", "b"))[1:] == ["open", "open"]


@pytest.mark.parametrize("origin", [Origin.SCRIPT, Origin.NOTES])
@pytest.mark.parametrize("role", [Role.HYPOTHESIS, Role.DEFINITION, Role.REPEAT])
def test_only_a_citation_is_taken_on_trust(role, origin):
    stated = result("a", verdict=Verdict.STATED, role=role, origin=origin)
    assert verdicts(stated, result("b", "a", origin=origin))[1] != "proved"


@pytest.mark.parametrize("origin", [Origin.SCRIPT, Origin.NOTES])
def test_a_claim_that_was_disproved_is_no_premise(origin):
    assert verdicts(result("a", role=Role.DISPROOF), result("b", "a", origin=origin)) == ["proved", "open"]


def test_a_premise_must_be_a_step_of_the_run_with_that_very_sequent():
    weaker = replace(result("a").step, assumptions=(claim_of("z"),))
    assert verdicts(Result(weaker, Outcome(Verdict.PROVED, "")), result("b", "a"))[1] == "open"
    assert verdicts(result("b", "a")) == ["open"]
    unoffered = Result(result("b").step, Outcome(Verdict.PROVED, "", uses=("a",)))
    assert verdicts(result("a"), unoffered)[1] == "open"


def test_a_citation_cannot_be_offered_as_a_lemma():
    user = result("b", "a")
    as_lemma = replace(user.step, premises=(Premise("a", Lemma((), claim_of("a"))),))
    cited = result("a", verdict=Verdict.STATED, role=Role.CITATION)
    assert link([cited, Result(as_lemma, user.outcome)])[1].outcome.verdict == "open"


def test_circles_prove_nothing():
    circles = [result("a", "b"), result("b", "a"), result("c", "a"), result("d", "d"), result("e")]
    assert verdicts(*circles) == ["open", "open", "open", "open", "proved"]


def test_keys_must_be_unique():
    with pytest.raises(ValueError, match="same key"):
        link([result("a"), result("a", verdict=Verdict.OPEN)])


def test_notes_are_conditional_on_an_unproved_formula_and_rest_on_a_cited_one():
    notes = {"origin": Origin.NOTES}
    *_, conditional, resting = link(
        [
            result("a", verdict=Verdict.OPEN, interrupted=True, **notes),
            result("h", verdict=Verdict.STATED, role=Role.CITATION, **notes),
            result("b", "a", verdict=Verdict.CONDITIONAL, provided=("x > 0",), **notes),
            result("c", "h", **notes),
        ]
    )
    assert (conditional.outcome.verdict, conditional.outcome.provided) == ("conditional", ("x > 0", "a > 0"))
    assert conditional.outcome.interrupted
    assert (resting.outcome.verdict, resting.outcome.rests_on) == ("proved", ("h",))


@pytest.mark.parametrize("alarm", [Verdict.REFUTED, Verdict.SUSPECT])
def test_a_formula_with_an_alarm_is_no_proviso(alarm):
    assert verdicts(result("a", verdict=alarm), result("b", "a", origin=Origin.NOTES))[1] == "open"


def citing(key, sequent, origin):
    step = Step(
        "a", Place("course", 1, ""), origin, Role.CLAIM, claim_of("a"), premises=(Premise(key, sequent),)
    )
    (found,) = link([Result(step, Outcome(Verdict.PROVED, "", uses=(key,)))])
    return found.outcome


@pytest.mark.parametrize("origin", [Origin.SCRIPT, Origin.NOTES])
def test_a_theorem_of_the_library_counts_only_as_the_index_has_it(origin):
    markov = theorems()["markov"]
    outcome = citing(markov.key, markov.sequent, origin)
    assert (outcome.verdict, outcome.provided, outcome.rests_on) == (Verdict.PROVED, (), ())
    forgeries = [
        (markov.key, Lemma(markov.sequent.assumptions[1:], markov.sequent.claim)),
        (markov.key, Sequent(markov.sequent.assumptions, markov.sequent.claim)),
        (markov.key, theorems()["chebyshev"].sequent),
        ("library::riemann", markov.sequent),
        ("markov", markov.sequent),
    ]
    assert [citing(*each, origin).verdict for each in forgeries] == [Verdict.OPEN] * len(forgeries)
