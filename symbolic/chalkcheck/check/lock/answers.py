"""Old text and new are both read by the present reader, and the workers judge whether they are equal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from chalkcheck.check.lock.editions import Difference, text_of
from chalkcheck.check.lock.entries import Edition
from chalkcheck.check.lock.lost_facts import has_lost_a_fact
from chalkcheck.check.lock.pieces import Symbols
from chalkcheck.check.lock.questions import AreEqual, Question
from chalkcheck.check.lock.taking import homes_of_steps
from chalkcheck.check.lock.tokens import is_name, latex_of
from chalkcheck.check.scheduler import Scheduler
from chalkcheck.hints import Reading
from chalkcheck.read.formula import Link, Scope, read_formula
from chalkcheck.read.notes import Notes
from chalkcheck.read.source import tree
from chalkcheck.remarks import Place
from chalkcheck.steps import Origin, Role, Step, Verdict
from chalkcheck.terms import Op, SortError, Term, equal

_MOST_PROBES = 20


def answers_to(
    questions: Sequence[Question], edition: Edition, notes: Notes, scheduler: Scheduler
) -> Iterator[tuple[Question, bool]]:
    """The questions are about one document. One that the clock cuts short gets no answer."""
    is_as_read = all((text_of(x) or "").split() == text.split() for x, text in notes.document.texts.items())
    if not (is_as_read and all(map(Difference(edition, edition).is_as_it_was, edition.files))):
        return  # It has been saved since it was checked.
    formulas, homes = list(tree.formulas(*notes.document.children)), homes_of_steps(notes)
    steps: dict[tree.Math, list[Step]] = {math: [] for math in formulas}
    for each in notes.steps:
        if each.key in homes:
            steps[homes[each.key]].append(each)
    trials: dict[Question, Step] = {}
    for question in questions:
        math, position = formulas[question.spot.formula], question.spot.step
        step = None if position is None or not steps[math] else steps[math][position]
        if not isinstance(question, AreEqual):
            yield question, step is not None and has_lost_a_fact(question, step, math, notes.document, steps)
        elif (trial := _equation(question, notes.scope_at(math), step)) is None:
            yield question, False
        elif trial.claim is not None and len(set(trial.claim.args)) == 1 and not trial.reading.alternatives:
            yield question, True
        else:
            trials[question] = replace(trial, key=str(len(trials)))
    if trials:
        results = scheduler.results(list(trials.values()))
        for question, result in zip(trials, results, strict=True):
            if not result.outcome.interrupted:
                yield question, result.outcome.verdict is Verdict.PROVED


def _equation(question: AreEqual, scope: Scope, step: Step | None) -> Step | None:
    """The step that the two are equal wherever the old one has a value. It may use no other formula."""
    link = _link(f"{latex_of(question.old)} = {latex_of(question.new)}", scope)
    if link is None or link.claim is None or link.claim.op is not Op.EQ or _overlooks(question, scope):
        return None
    old = link.claim.args[0]
    trial = Step(
        key="",
        place=Place("", 0, ""),
        origin=Origin.NOTES,
        role=Role.CLAIM,
        claim=link.claim,
        assumptions=(equal(old, old),),
        complete=False,
        reading=Reading(
            link.alternatives, guessed=link.guessed, rivals=link.rivals, hedge="it compares two versions"
        ),
    )
    if step is None or step.role is not Role.CLAIM:
        return trial
    informed = replace(
        trial, assumptions=(*step.assumptions, *trial.assumptions), definitions=step.definitions
    )
    try:
        return informed if informed.sequent else trial
    except SortError:
        return trial


def _link(text: str, scope: Scope) -> Link | None:
    """If that is all that the text is read as."""
    chains = read_formula(text, scope).chains
    if len(chains) != 1 or len(chains[0].links) != 1 or chains[0].conditions or chains[0].unread_conditions:
        return None
    return None if chains[0].links[0].remarks else chains[0].links[0]


def _overlooks(question: AreEqual, scope: Scope) -> bool:
    """Is there a change in notation that the reader drops, such as the law beneath an E?

    If so, to put another symbol there makes no difference to what is read.
    """
    edits = [
        each for each in SequenceMatcher(None, question.old, question.new).get_opcodes() if each[0] != "equal"
    ]
    for side, spans in (
        (question.old, [each[1:3] for each in edits]),
        (question.new, [each[3:] for each in edits]),
    ):
        read = _reading(side, scope)
        for start in [start for start, stop in spans if start < stop][:_MOST_PROBES]:
            at = next((at for at in range(start, len(side)) if is_name(side[at]) or side[at].isdigit()), None)
            if at is not None:
                other = r"\varpi" if is_name(side[at]) else "8" if side[at] == "7" else "7"
                if read is not None and read == _reading((*side[:at], other, *side[at + 1 :]), scope):
                    return True
    return False


def _reading(side: Symbols, scope: Scope) -> Term | None:
    link = _link(f"{latex_of(side)} = {latex_of(side)}", scope)
    return link.claim if link else None
