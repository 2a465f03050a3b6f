"""Terms as JSON, which is trusted. They are rebuilt by the checked constructors, and keep their spellings.

A term is `[operator, data, spelling, *parts]`. A lambda's parts are a variable and the body there.
"""

from fractions import Fraction
from typing import Any

from chalkcheck.terms import (
    INTEGER,
    LAW,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    Array,
    Function,
    Op,
    Sort,
    Term,
    bind,
    build,
    number,
    unbind,
    variable,
)

_BASIC = {sort.name: sort for sort in (REAL, INTEGER, PROPOSITION, SIGMA_ALGEBRA, LAW)}


def encoded(term: Term) -> list[Any]:
    data: object
    if term.op is Op.VARIABLE:
        data = [term.name, _encoded_sort(term.sort), term.random]
    elif term.op is Op.NUMBER:
        data = [term.value.numerator, term.value.denominator]
    else:
        data = _encoded_sort(term.data) if isinstance(term.data, Array) else term.data
    parts = unbind(term) if term.op is Op.LAMBDA else term.args
    return [str(term.op), data, term.spelling, *map(encoded, parts)]


def decoded(code: list[Any]) -> Term:
    operator, data, spelling, *rest = code
    op, parts = Op(operator), map(decoded, rest)
    if op is Op.VARIABLE:
        name, sort, random = data
        return variable(name, _decoded_sort(sort), random=random).spelled(spelling)
    if op is Op.NUMBER:
        return number(Fraction(*data), spelling)
    if op is Op.LAMBDA:
        return bind(*parts).spelled(spelling)
    return build(op, *parts, data=_decoded_array(data) if isinstance(data, list) else data, spelling=spelling)


def _encoded_sort(sort: Sort) -> object:
    if isinstance(sort, Array):
        return ["array", encoded(sort.rows), encoded(sort.columns)]
    if isinstance(sort, Function):
        return ["function", _encoded_sort(sort.argument), _encoded_sort(sort.result)]
    return sort.name


def _decoded_sort(code: Any) -> Sort:
    if isinstance(code, str):
        return _BASIC[code]
    return _decoded_array(code) if code[0] == "array" else Function(*map(_decoded_sort, code[1:]))


def _decoded_array(code: list[Any]) -> Array:
    return Array(*map(decoded, code[1:]))
