"""A theorem that names a formula of the notes owes one more step: that the formula follows from it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from chalkcheck.check.describing import Describer
from chalkcheck.check.lock.entries import Pin, Snapshot
from chalkcheck.check.pins import named_among, pinned
from chalkcheck.files import relative
from chalkcheck.script.document import Reference
from chalkcheck.steps import Origin, Outcome, Premise, Result, Role, Step, Verdict
from chalkcheck.terms import Op, SortError, Term, free_variables
from chalkcheck.terms.opaque import opaque


def obligations(
    reference: Reference,
    theorem: Step,
    formulas: Sequence[Step],
    snapshot: Snapshot,
    entries: Mapping[str, int],
) -> tuple[list[Step], Pin]:
    """A step for each of the formulas of the notes that the reference names, and their pin."""
    notes = relative(reference.notes)
    describer = Describer(snapshot.document, {}, entries)
    findings = [describer.finding(Result(each, Outcome(Verdict.OPEN, ""))) for each in formulas]
    pin = pinned(Pin(notes, snapshot.document, reference.label, reference.text), findings, snapshot)
    named = named_among(findings, pin)
    name = " ".join(filter(None, (reference.label, reference.text)))
    blank = Step(
        key=f"{theorem.key} proves {name} of {notes}",
        place=reference.place,
        origin=Origin.SCRIPT,
        role=Role.UNREAD,
        claim=None,
        label=theorem.label,
        written=f"{name} of {notes}",
    )
    if not named:
        wanted = f"has the label {name}" if not reference.text else f"contains {reference.text}"
        return [replace(blank, remark=f"No formula of {notes} {wanted}.")], pin
    steps = [_obligation(blank, reference, theorem, formulas[position]) for position in named]
    return [replace(step, key=f"{step.key} {count}") for count, step in enumerate(steps, 1)], pin


def _obligation(blank: Step, reference: Reference, theorem: Step, formula: Step) -> Step:
    where = f"The formula at {relative(formula.place.file)}:{formula.place.line}"
    step = replace(
        blank, assumptions=theorem.assumptions, definitions=theorem.definitions, example=theorem.example
    )
    if formula.claim is None or opaque(formula.claim):
        remark = f"{where} cannot be read in full, so it is guarded by the lock alone."
        return replace(step, role=Role.REPEAT, claim=theorem.claim, remark=remark)
    symbols = _symbols_of(theorem) | dict(reference.symbols)
    own = replace(
        formula, definitions=tuple(each for each in formula.definitions if each[0].name not in symbols)
    )
    claim = own.unfold(formula.claim)
    if strangers := [each.name for each in free_variables(claim) if each.name not in symbols]:
        advice = f'Map them, as in `symbols={{r"{strangers[0]}": ...}}`.'
        remark = f"{where} has symbols that the theorem lacks: {', '.join(strangers)}. {advice}"
        return replace(blank, remark=remark)
    try:
        claim = _translated(claim, symbols)
    except SortError as error:
        return replace(blank, remark=f"{where} makes no sense with the theorem's symbols: {error}.")
    assumptions = (*theorem.assumptions, *_translatable(list(map(own.unfold, formula.assumptions)), symbols))
    return replace(
        step,
        role=Role.CLAIM,
        claim=claim,
        assumptions=tuple(dict.fromkeys(assumptions)),
        premises=(Premise(theorem.key, theorem.sequent),),
    )


def _symbols_of(theorem: Step) -> dict[str, Term]:
    assert theorem.claim is not None
    defined = [term for definition in theorem.definitions for term in definition]
    return {each.name: each for each in free_variables(*defined, *theorem.assumptions, theorem.claim)}


def _translated(term: Term, symbols: Mapping[str, Term]) -> Term:
    """Symbols go by name: the script knows which are integers or random, where the notes only hint at it."""
    if term.op is Op.VARIABLE:
        return symbols[term.name]
    return term.with_args(*(_translated(arg, symbols) for arg in term.args))


def _translatable(assumptions: Sequence[Term], symbols: Mapping[str, Term]) -> list[Term]:
    """To do without an assumption of the notes only makes the obligation harder."""
    translated = []
    for assumption in assumptions:
        with suppress(KeyError, SortError):
            translated.append(_translated(assumption, symbols))
    return translated
