"""Printing the operators that bind a variable: sums, integrals, derivatives and limits."""

from dataclasses import replace

from chalkcheck.terms.notation import ONE, TRUE, ZERO
from chalkcheck.terms.opaque import DENSE, spine, template_of
from chalkcheck.terms.operators import Op
from chalkcheck.terms.printing.arithmetic import applied
from chalkcheck.terms.printing.logic import ranging
from chalkcheck.terms.printing.page import Level, Page, Print, Rule, fence, script
from chalkcheck.terms.sorts import Function
from chalkcheck.terms.term import Term, substitute, subterms, variable

_SIGNS = {
    Op.SUM: r"\sum",
    Op.SERIES: r"\sum",
    Op.PRODUCT: r"\prod",
    Op.MAXIMUM: r"\max",
    Op.MINIMUM: r"\min",
    Op.SUPREMUM: r"\sup",
    Op.INFIMUM: r"\inf",
}


def _operator(page: Page, sign: str, bound: Term, body: Term) -> Print:
    """A large operator and its body, in brackets if a reader could doubt where the body ends."""
    text, level = page.print(body)
    last = body.args[-1] if body.op in (Op.MUL, Op.DIV) else body
    trails = last is not body and level < Level.FACTOR and bound not in last.free
    doubtful = level < Level.OPEN or (trails and not sign.startswith(r"\sum"))
    return Print(f"{sign} {fence(text) if doubtful else text}", Level.OPEN)


def _unstated(end: Term) -> bool:
    return (template_of(end) or "").endswith((r"_{\min}", r"_{\max}"))


def _over_a_range(page: Page, term: Term) -> Print:
    low, high, function = term.args
    inner, index, body = page.enter(function)
    sign, name = _SIGNS[term.op], inner.text(index)
    if low == ONE and term.spelling == "members":
        return _operator(inner, rf"{sign}_{{{name} \in {page.text(high)[1:-1]}}}", index, body)
    restricted = term.op is Op.SUM and body.op is Op.IF and body.args[2] == ZERO
    if _unstated(low):
        limits = name if _unstated(high) else rf"{name} \le {page.raised(high)}"
        if restricted and _unstated(high):
            limits, body = f"{limits} : {inner.raised(body.args[0])}", body.args[1]
        return _operator(inner, f"{sign}_{script(limits)}", index, body)
    span = rf"{page.raised(low)} \le {name} \le {page.raised(high)}"
    if restricted:
        sign, body = f"{sign}_{{{span} : {inner.raised(body.args[0])}}}", body.args[1]
    elif term.op in (Op.MAXIMUM, Op.MINIMUM):
        sign += f"_{{{span}}}"
    else:
        sign += f"_{{{name}={page.raised(low)}}}^{script(page.raised(high))}"
    return _operator(inner, sign, index, body)


def _series(page: Page, term: Term) -> Print:
    inner, index, body = page.enter(term.args[1])
    return _operator(
        inner, rf"\sum_{{{inner.text(index)}={page.raised(term.args[0])}}}^{{\infty}}", index, body
    )


def _extremum(page: Page, term: Term) -> Print:
    inner, bound, body = page.enter(term.args[1])
    sign = "\\" + term.spelling if term.spelling in ("max", "min") else _SIGNS[term.op]
    condition = term.args[0](bound)
    for point in (x for x in subterms(body) if x.args[1:] == (bound,) and template_of(x.args[0]) == DENSE):
        bound = variable(bound.name, point.sort)
        condition, body = (substitute(each, {point: bound}) for each in (condition, body))
        break
    limits, rest = ranging(inner, bound, condition)
    if rest != TRUE:
        limits += f" : {inner.raised(rest)}"
    return _operator(inner, f"{sign}_{{{limits}}}", bound, body)


def _integral(page: Page, term: Term) -> Print:
    low, high, function = term.args
    own = {each.name for each in high.free if term.spelling == "members"}  # ∫ f(x) dx is a function of x
    inner, bound, body = replace(page, taken=page.taken - (own & {function.spelling})).enter(function)
    sign = rf"\int_{script(page.raised(low))}^{script(page.raised(high))}"
    differential = r"\mathrm{d}" if "d" in inner.taken else "d"
    if term.spelling == "members":
        sign, _, measure = page.text(high).rpartition(r" \, d")
        if body.op is Op.IF and body.spelling == "region":
            sign, body = f"{sign}_{{{inner.raised(body.args[0])}}}", body.args[1]
        point = f"{measure}({inner.text(bound)})" if measure else inner.text(bound)
        return Print(rf"{sign} {inner.text(body, Level.OPEN)} \, {differential}{point}", Level.OPEN)
    return Print(rf"{sign} {inner.text(body, Level.OPEN)} \, {differential}{inner.text(bound)}", Level.OPEN)


def named_function(page: Page, function: Term) -> tuple[Term, int] | None:
    """The symbol g and the order n, if the lambda is the nth derivative of g."""
    _, bound, body = page.enter(function)
    if body.op not in (Op.APPLY, Op.DERIVATIVE) or body.args[1] != bound or bound in body.args[0].free:
        return None
    if body.op is Op.DERIVATIVE:
        found = named_function(page, body.args[0])
        return found and (found[0], found[1] + 1)
    head, applications = spine(body)
    subscripted = all(each.spelling == "_" for each in applications[:-1])
    plain = head.op is Op.VARIABLE and template_of(head) is None and body.spelling != "_"
    return (body.args[0], 0) if plain and subscripted else None


def _derivative(page: Page, term: Term) -> Print:
    function, point = term.args
    if found := named_function(page, function):
        return applied(page, found[0](point).spelled("()"), primes=found[1] + 1)
    assert isinstance(function.sort, Function)
    in_place = point.op is Op.VARIABLE and point.sort == function.sort.argument and not point.random
    if in_place and point not in function.free:
        inner, bound, body = page, point, function(point)
    else:
        inner, bound, body = page.enter(function)
    order = 1
    while body.op is Op.DERIVATIVE and body.args[1] == bound and bound not in body.args[0].free:
        order, body = order + 1, body.args[0](bound)
    power = f"^{script(str(order))}" if order > 1 else ""
    text = rf"\frac{{d{power}}}{{d{inner.text(bound)}{power}}} "
    operand, level = inner.print(body)
    text += operand if level >= Level.FACTOR or body.op is Op.LN else fence(operand)
    if bound is point:
        return Print(text, Level.OPEN)
    return Print(rf"\left. {text} \right|_{{{inner.text(bound)} = {page.raised(point)}}}", Level.OPEN)


def _approach(page: Page, bound: Term, term: Term) -> str:
    point = term.args[1]
    if not term.data:
        return rf"{page.text(bound)} \to {page.raised(point)}"
    target = page.text(point, Level.ATOM)
    return rf"{page.text(bound)} \to {target}^{'+' if term.data == 1 else '-'}"


def _limit(page: Page, term: Term) -> Print:
    inner, bound, body = page.enter(term.args[0])
    return _operator(inner, rf"\lim_{{{_approach(inner, bound, term)}}}", bound, body)


def _tends(page: Page, term: Term) -> Print:
    inner, bound, body = page.enter(term.args[0])
    text = rf"{inner.text(body)} \to {page.text(term.args[2])} \text{{ as }} {_approach(inner, bound, term)}"
    return Print(text, Level.RELATION)


def _near(page: Page, term: Term) -> Print:
    inner, bound, body = page.enter(term.args[0])
    text = rf"{inner.text(body, Level.RELATION)} \text{{ eventually as }} {_approach(inner, bound, term)}"
    return Print(text, Level.RELATION)


def _mapping(page: Page, term: Term) -> Print:
    inner, bound, body = page.enter(term)
    return Print(rf"{inner.text(bound)} \mapsto {inner.text(body)}", Level.QUANTIFIER)


def _regular(page: Page, term: Term) -> Print:
    function, point = term.args
    found = named_function(page, function)
    subject = applied(page, found[0], primes=found[1]).text if found else page.text(function, Level.ATOM)
    return Print(rf"{subject} \text{{ is {term.op} at }} {page.text(point)}", Level.RELATION)


RULES: dict[Op, Rule] = {
    **dict.fromkeys((Op.SUM, Op.PRODUCT, Op.MAXIMUM, Op.MINIMUM), _over_a_range),
    **dict.fromkeys((Op.SUPREMUM, Op.INFIMUM), _extremum),
    **dict.fromkeys((Op.CONTINUOUS, Op.DIFFERENTIABLE), _regular),
    Op.SERIES: _series,
    Op.INTEGRAL: _integral,
    Op.DERIVATIVE: _derivative,
    Op.LIMIT: _limit,
    Op.TENDS: _tends,
    Op.NEAR: _near,
    Op.LAMBDA: _mapping,
}
