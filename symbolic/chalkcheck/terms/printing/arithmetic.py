"""Printing symbols, numbers, elementary functions and arrays."""

import re
from dataclasses import replace
from itertools import pairwise

from chalkcheck.terms.notation import ONE, rational
from chalkcheck.terms.opaque import is_member, spine, template_of
from chalkcheck.terms.operators import Op
from chalkcheck.terms.printing.page import Level, Page, Print, Rule, fence, is_tall, script
from chalkcheck.terms.sorts import INTEGER, PROPOSITION, Array, Function
from chalkcheck.terms.term import Term

SUPERSCRIPTED = "^{()}"  # ends the name of a sequence that is written x^{(i)}
_LONGEST_EXPONENT = 22  # in nodes; a longer one is set as exp(…)

_ENDS_IN_A_LETTER = re.compile(r"-?(?!\\frac|\\sqrt|\\binom|\\left)[A-Za-z\\].*(?<![])|])")
_BUILT_IN = "ln sin cos tan sinh cosh tanh arcsin arctan"
_FUNCTIONS = {Op(name): "\\" + name for name in _BUILT_IN.split()} | {Op.DETERMINANT: r"\det"}
_ALWAYS_BRACKETED = {
    Op.GAMMA: r"\Gamma",
    Op.ZETA: r"\zeta",
    Op.ERF: r"\operatorname{erf}",
    Op.SIGN: r"\operatorname{sign}",
    Op.TRACE: r"\operatorname{tr}",
    Op.MIN: r"\min",
    Op.MAX: r"\max",
}


def _name(name: str) -> Print:
    text = rf"\mathrm{{{name}}}" if len(name) > 1 and name.isalpha() else name
    return Print(text, Level.FACTOR if "^" in text or "'" in text else Level.ATOM)


def applied(page: Page, term: Term, primes: int = 0) -> Print:
    """A symbol with its subscripts and arguments."""
    head, applications = spine(term)
    if is_member(term) and term.args[1].op is Op.VARIABLE:  # The index has the member's name.
        return page.print(term.args[1])
    if (template := template_of(head)) is not None:
        return _notation(page, template, term, [each.args[1] for each in applications])
    text, level = _name(head.name) if head.op is Op.VARIABLE else Print(page.text(head, Level.ATOM))
    if text.endswith(SUPERSCRIPTED) and applications:
        index = page.raised(applications.pop(0).args[1])
        is_a_policy = r"\pi" in index or index == r"\mu"
        text = f"{text.removesuffix(SUPERSCRIPTED)}^{{{index if is_a_policy else f'({index})'}}}"
    indices: list[str] = []
    while applications and _is_subscript(applications[0], first=not indices):
        indices.append(page.raised(applications.pop(0).args[1]))
    if indices:
        text = f"{{{text}}}" if "_" in text else text
        text += "_" + script(",".join(indices))
    if primes:
        text = (f"{{{text}}}" if "^" in text else text) + ("'" * primes)
    if applications:
        return Print(text + fence(page.listed(each.args[1] for each in applications)))
    return Print(text, level)


def _is_subscript(application: Term, first: bool) -> bool:
    sort = application.args[0].sort
    counted = isinstance(sort, Function) and sort.argument == INTEGER
    return application.spelling == "_" or (first and counted and not application.spelling)


_SLOPES = (r"\nabla", r"\frac{\partial")  # Their second argument is the point.


def _notation(page: Page, template: str, term: Term, arguments: list[Term]) -> Print:
    functions = [each for each in arguments if each.op is Op.LAMBDA and "#0" in template]
    point = arguments[1] if functions and template.startswith(_SLOPES) and arguments[1:] else None
    outside, bound = page, point
    if functions:
        f = functions[0]
        if bound is None or bound.op is not Op.VARIABLE or bound in f.free:  # A gradient at x is by x.
            page, bound, _ = page.enter(f)
        arguments = [each(bound) if each in functions else each for each in arguments]
    fillings = [bound, *arguments]

    def fill(hole: re.Match[str]) -> str:
        position = int(hole[1] or hole[2])
        filling = fillings[position] if position < len(fillings) else None
        scripted = template[hole.end() : hole.end() + 1] in ("^", "_")
        level = Level.QUANTIFIER if not hole[2] else Level.ATOM if scripted else Level.FACTOR
        if filling is not None and filling.op is Op.GENERATED:
            return page.listed(filling.args)
        return r"\cdot " if filling is None else page.text(filling, level)

    text = re.sub(r"#(\d+)|#\((\d+)\)", fill, template)
    if term.sort == PROPOSITION:
        return Print(text, Level.RELATION)
    if point is not None and bound is not None and point != bound:
        return Print(rf"\left. {text} \right|_{{{page.text(bound)} = {outside.text(point)}}}", Level.FACTOR)
    if functions and template.endswith(")"):
        return Print(text, Level.OPEN)
    return Print(text, Level.ATOM if re.search(r"(#\d+\)|[]|])$", template) else Level.FACTOR)


def _number(page: Page, term: Term) -> Print:
    size = abs(term.value)
    if re.fullmatch(r"-?\d*\.\d+", term.spelling):
        text, level = term.spelling.lstrip("-"), Level.ATOM
    elif size.denominator == 1:
        text, level = str(size), Level.ATOM
    elif page.small:
        text, level = str(size), Level.OPEN
    else:
        text, level = rf"\frac{{{size.numerator}}}{{{size.denominator}}}", Level.FACTOR
    return Print("-" + text, Level.SIGNED) if term.value < 0 else Print(text, level)


def _parts(term: Term) -> list[Term]:
    """The summands or factors, with those of inner sums or products that were given no brackets."""
    return [
        part
        for arg in term.args
        for part in (_parts(arg) if arg.op is term.op and arg.spelling != "brackets" else [arg])
    ]


def _sum(page: Page, term: Term) -> Print:
    first, *rest = (page.text(part, Level.SIGNED) for part in _parts(term))
    signed = (f" - {text[1:]}" if text.startswith("-") else f" + {text}" for text in rest)
    return Print(first + "".join(signed), Level.SUM)


def _negation(page: Page, term: Term) -> Print:
    return Print("-" + page.text(term.args[0], Level.OPEN), Level.SIGNED)


def _factor(page: Page, factor: Term, first: bool, last: bool) -> Print:
    if factor.op is Op.DIV and page.small:
        return _fraction(page, factor)
    if factor.op in _FUNCTIONS and not last:
        return _function(page, factor, bracketed=True)
    text, level = page.print(factor)
    leads = first and level is Level.SIGNED and factor.spelling != "brackets"
    if leads and (factor.op is Op.NUMBER or page.print(factor.args[0]).level >= Level.PRODUCT):
        return Print(text, level)
    slashed = factor.op is Op.NUMBER and level is Level.OPEN
    if level < (Level.OPEN if last and not slashed else Level.PRODUCT) or factor.op is Op.MUL:
        return Print(fence(text))
    return Print(text, level)


def _juxtapose(factors: list[Print]) -> Print:
    text = factors[0].text
    for (before, _), (following, _) in pairwise(factors):
        numeric = before[-1].isdigit() and re.match(r"\\frac\{\d+\}\{\d+\}", following)
        if following[0] in "0123456789." or numeric or before in ("0", "1"):
            text += r" \cdot "
        elif following.startswith(("(", r"\left(")) and _ENDS_IN_A_LETTER.fullmatch(before):
            text += r"\,"  # so that the letter is not taken for a function
        else:
            text += " "
        text += following
    return Print(text, min(Level.PRODUCT, factors[0].level, factors[-1].level))


def _product(page: Page, term: Term) -> Print:
    parts = _parts(term)
    ends = [
        part.op in _FUNCTIONS and following.op in _FUNCTIONS for part, following in pairwise(parts)
    ]  # sin x cos x
    return _juxtapose([_factor(page, part, i == 0, [*ends, True][i]) for i, part in enumerate(parts)])


def _scaling(page: Page, term: Term) -> Print:
    scalar, array = term.args
    parts = _parts(scalar) if scalar.op is Op.MUL else [scalar]
    factors = [_factor(page, part, i == 0, False) for i, part in enumerate(parts)]
    right = Print(fence(page.text(array))) if array.op is Op.SCALE else _factor(page, array, False, True)
    return _juxtapose([*factors, right])


def _matrix_product(page: Page, term: Term) -> Print:
    left, right = term.args
    if left == right:
        return Print(_base(page, left) + "^2", Level.FACTOR)
    first = page.text(left, Level.PRODUCT if left.op is Op.MATMUL else Level.FACTOR)
    return _juxtapose([Print(first), Print(page.text(right, Level.FACTOR))])


def _fraction(page: Page, term: Term) -> Print:
    top, bottom = map(replace(page, cramped=True).text, term.args)
    return Print(rf"\frac{{{top}}}{{{bottom}}}", Level.FACTOR)


def _quotient(page: Page, term: Term) -> Print:
    top, bottom = term.args
    if not page.small or page.print(top).level is Level.SIGNED:
        return _fraction(page, term)
    over, under = page.text(top, Level.PRODUCT), page.text(bottom, Level.FACTOR)
    return Print(f"{over}/{under}", Level.OPEN)


def _base(page: Page, term: Term) -> str:
    bracketed = term.op in (Op.EXPECTATION, Op.EXP) or term.op in _FUNCTIONS
    return fence(page.text(term)) if bracketed else page.text(term, Level.ATOM)


def _power(page: Page, term: Term) -> Print:
    base, exponent = term.args
    value = rational(exponent)
    if term.spelling == "root" and value is not None and value.numerator == 1 and value < 1:
        degree = "" if value.denominator == 2 else f"[{value.denominator}]"
        return Print(rf"\sqrt{degree}{{{page.text(base)}}}", Level.FACTOR)
    return Print(f"{_base(page, base)}^{script(page.raised(exponent))}", Level.FACTOR)


def _exponential(page: Page, term: Term) -> Print:
    (exponent,) = term.args
    if "e" not in page.taken and exponent.size <= _LONGEST_EXPONENT:
        if exponent == ONE:
            return Print("e")
        if not is_tall(text := page.raised(exponent)) and not re.search(r"\\sqrt.*\\ln", text):
            return Print(f"e^{script(text)}", Level.FACTOR)
    return Print(r"\exp" + fence(page.text(exponent)), Level.FACTOR)


def _function(page: Page, term: Term, bracketed: bool = False) -> Print:
    argument = term.args[0]
    if term.op is Op.LOG:
        name, bracketed = rf"\log_{script(page.raised(term.args[1]))}", True
    else:
        name = r"\log" if term.op is Op.LN and term.spelling == "log" else _FUNCTIONS[term.op]
    if page.cramped and argument.op is Op.DIV and not is_tall(slashed := page.raised(argument)):
        return Print(name + fence(slashed), Level.FACTOR)
    text, level = page.print(argument)
    plain = level is Level.ATOM or (level is Level.FACTOR and argument.op is Op.DIV)
    plain = plain or (term.op is argument.op is Op.LN and level is Level.OPEN)  # ln ln x
    if plain and not bracketed and not text.startswith(("(", r"\left(")):
        return Print(f"{name} {text}", Level.OPEN)
    return Print(name + fence(text), Level.FACTOR)


def _call(page: Page, term: Term) -> Print:
    return Print(_ALWAYS_BRACKETED[term.op] + fence(page.listed(term.args)))


def _absolute(page: Page, term: Term) -> Print:
    text = page.text(term.args[0])
    return Print(
        fence(text, r"\lvert", r"\rvert") if "|" in text or text[0] == "-" else fence(text, "|", "|")
    )


def _norm(page: Page, term: Term) -> Print:
    text = page.text(term.args[0])
    bars = (r"\lVert", r"\rVert") if r"\|" in text else (r"\|", r"\|")
    return Print(fence(text, *bars) + {"2": "", "1": "_1", "inf": r"_{\infty}", "F": "_F"}[term.name])


def _cases(page: Page, term: Term) -> Print:
    rows = []
    while term.op is Op.IF:
        condition, value, term = term.args
        rows.append(rf"{page.text(value)} & \text{{if }} {page.text(condition)}")
    rows.append(rf"{page.text(term)} & \text{{otherwise}}")
    return Print(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Level.OPEN)


def _entry(page: Page, term: Term) -> Print:
    array, *indices = term.args
    whole = page.text(array) if array.op is Op.VARIABLE and "_" not in array.name else fence(page.text(array))
    level = Level.FACTOR if array.op is Op.VARIABLE and _name(array.name).level < Level.ATOM else Level.ATOM
    return Print(whole + "_" + script(",".join(map(page.raised, indices))), level)


def _identity(page: Page, term: Term) -> Print:
    assert isinstance(term.sort, Array)
    return Print(r"\mathrm{Id}" if "I" in page.taken else "I")


def _between(left: str, right: str) -> Rule:
    return lambda page, term: Print(fence(page.listed(term.args), left, right))


def _suffix(suffix: str) -> Rule:
    return lambda page, term: Print(_base(page, term.args[0]) + suffix, Level.FACTOR)


RULES: dict[Op, Rule] = {
    **dict.fromkeys((*_FUNCTIONS, Op.LOG), _function),
    **dict.fromkeys(_ALWAYS_BRACKETED, _call),
    Op.VARIABLE: applied,
    Op.APPLY: applied,
    Op.BOUND: lambda page, term: Print(r"\square"),
    Op.NUMBER: _number,
    Op.PI: lambda page, term: Print(r"\pi"),
    Op.INFINITY: lambda page, term: Print(r"\infty"),
    Op.ADD: _sum,
    Op.NEG: _negation,
    Op.MUL: _product,
    Op.DIV: _quotient,
    Op.POW: _power,
    Op.EXP: _exponential,
    Op.ABS: _absolute,
    Op.FLOOR: _between(r"\lfloor", r"\rfloor"),
    Op.CEILING: _between(r"\lceil", r"\rceil"),
    Op.FACTORIAL: _suffix("!"),
    Op.BINOMIAL: lambda page, term: Print(r"\binom{{{}}}{{{}}}".format(*map(page.text, term.args))),
    Op.IF: _cases,
    Op.ZERO: lambda page, term: Print(r"\mathbf{0}"),
    Op.IDENTITY: _identity,
    Op.SCALE: _scaling,
    Op.MATMUL: _matrix_product,
    Op.TRANSPOSE: _suffix(r"^{\top}"),
    Op.INVERSE: _suffix("^{-1}"),
    Op.INNER: _between(r"\langle", r"\rangle"),
    Op.NORM: _norm,
    Op.ENTRY: _entry,
}
