"""Printing expectations, laws and σ-algebras."""

from chalkcheck.terms.notation import BASE_LAW, TRIVIAL
from chalkcheck.terms.opaque import ALL_BUT
from chalkcheck.terms.operators import Op
from chalkcheck.terms.printing.logic import is_event, saying
from chalkcheck.terms.printing.page import Level, Page, Print, Rule, fence, is_tall
from chalkcheck.terms.sorts import PROPOSITION, SIGMA_ALGEBRA
from chalkcheck.terms.term import Term

_NAMES = {Op.VARIANCE: r"\operatorname{Var}", Op.COVARIANCE: r"\operatorname{Cov}"}


def _generators(page: Page, algebra: Term) -> str:
    if algebra.op is Op.HISTORY:
        low, high, function = algebra.args
        return rf"{page.text(function(low))}, \dots, {page.text(function(high))}"
    return ", ".join(
        _generators(page, part) if part.op is Op.HISTORY else page.text(part, Level.SUM)
        for part in algebra.args
    )


def _algebra(page: Page, term: Term) -> Print:
    return Print(r"\sigma" + fence(_generators(page, term)))


def _information(page: Page, algebra: Term) -> str:
    """What follows a conditioning bar: X rather than σ(X), unless that would be taken for an event."""
    listed = algebra.op is Op.GENERATED and all(part.sort != PROPOSITION for part in algebra.args)
    return _generators(page, algebra) if listed or algebra.op is Op.HISTORY else page.text(algebra)


def _drawn(page: Page, algebra: Term) -> str:
    """The x of a mean over x alone, which is one given all but x."""
    text = page.text(algebra.args[0] if algebra.spelling == ALL_BUT else algebra)
    return text.removeprefix(ALL_BUT) if text.startswith(ALL_BUT) else ""


def _moment(page: Page, term: Term) -> Print:
    *operands, law, algebra = term.args
    name, brackets = (_NAMES[term.op], "()") if term.op in _NAMES else (r"\mathbb{E}", "[]")
    if term.spelling == "probability" and operands[0].op is Op.INDICATOR:
        name, brackets, text = r"\mathbb{P}", "()", page.text(operands[0].args[0])
    else:
        text = page.listed(operands)
    given = ""
    if term.spelling == "subscript" and algebra.op is Op.APPLY and law == BASE_LAW:
        name += f"_{{{page.raised(algebra.args[1])}}}"
    elif drawn := _drawn(page, algebra):
        name += f"_{{{drawn}}}" * (law == BASE_LAW)
    elif algebra != TRIVIAL:
        given = _information(page, algebra)
    if law.op is Op.TILT and law.args[0].op is Op.INDICATOR and algebra == TRIVIAL:
        given = page.text(law.args[0].args[0])
    elif law != BASE_LAW:
        name += f"_{{{page.raised(law)}}}"
    if given:
        text += (r" \,\middle|\, " if is_tall(text + given) else r" \mid ") + given
    return Print(name + fence(text, *brackets))


def _indicator(page: Page, term: Term) -> Print:
    (event,) = term.args
    if is_event(event):
        return Print(rf"\mathbf{{1}}_{{{page.raised(event)}}}", Level.FACTOR)
    return Print(r"\mathbf{1}" + fence(page.text(event), r"\{", r"\}"), Level.FACTOR)


def _surely(page: Page, term: Term) -> Print:
    return Print(rf"{page.text(term.args[0], Level.RELATION)} \text{{ a.s.}}", Level.RELATION)


def _integrable(page: Page, term: Term) -> Print:
    value, law = term.args
    words = (
        r"\text{ is integrable}" if law == BASE_LAW else rf"\text{{ is integrable under }} {page.text(law)}"
    )
    return Print(f"{page.text(value)} {words}", Level.RELATION)


def _measurable(page: Page, term: Term) -> Print:
    value, algebra = (page.text(part, Level.SUM) for part in term.args)
    words = r"\text{ is deterministic}"
    if term.args[1] != TRIVIAL:
        words = rf"\text{{ is }} {algebra}\text{{-measurable}}"
    return Print(f"{value} {words}", Level.RELATION)


def _independent(page: Page, term: Term) -> Print:
    def subject(algebra: Term) -> Term:
        alone = algebra.op is Op.GENERATED and len(algebra.args) == 1
        return (
            algebra.args[0] if alone and algebra.args[0].sort not in (PROPOSITION, SIGMA_ALGEBRA) else algebra
        )

    if len(term.args) == 2 and term.args[1].op is Op.HISTORY:
        first, second = (page.text(subject(each), Level.SUM) for each in term.args)
        return Print(rf"{first} \text{{ is independent of }} {second}", Level.RELATION)
    return Print(page.listed(map(subject, term.args)) + r" \text{ are independent}", Level.RELATION)


RULES: dict[Op, Rule] = {
    **dict.fromkeys((Op.EXPECTATION, Op.VARIANCE, Op.COVARIANCE), _moment),
    **dict.fromkeys((Op.GENERATED, Op.HISTORY), _algebra),
    Op.BASE_LAW: lambda page, term: Print(r"\mathbb{P}"),
    Op.TILT: lambda page, term: Print(r"\operatorname{tilt}" + fence(page.text(term.args[0]))),
    Op.TRIVIAL: lambda page, term: Print(r"\{\emptyset, \Omega\}"),
    Op.INDICATOR: _indicator,
    Op.SURELY: _surely,
    Op.BOUNDED: saying(r"\text{ is bounded}"),
    Op.INTEGRABLE: _integrable,
    Op.MEASURABLE: _measurable,
    Op.INDEPENDENT: _independent,
}
