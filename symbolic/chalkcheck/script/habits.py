"""The order in which a script types its factors, which SymPy forgets. It bears on printing alone."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product

from sympy import Expr, Mul

from chalkcheck.script.convert import formula
from chalkcheck.script.document import kin
from chalkcheck.script.errors import UsageError
from chalkcheck.script.source import syntax_of, value_of
from chalkcheck.terms import Term


def typed_orders(file: str, names: Mapping[str, object]) -> tuple[tuple[Term, Term], ...]:
    """For each product sign of the source, each factor on its left with each on its right."""
    pairs: list[tuple[Term, Term]] = []
    for node in ast.walk(syntax_of(file)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            pairs += product(_factors(node.left, names), _factors(node.right, names))
    return tuple(pairs)


def _factors(node: ast.expr, names: Mapping[str, object]) -> Iterator[Term]:
    """Those above the line."""
    match node:
        case ast.BinOp(left, ast.Mult(), right):
            yield from (*_factors(left, names), *_factors(right, names))
        case ast.BinOp(top, ast.Div(), _) | ast.UnaryOp(ast.USub(), top):
            yield from _factors(top, names)
        case _ if isinstance(value := value_of(node, names), Expr):
            with suppress(UsageError):
                yield from (kin(formula(each).term) for each in Mul.make_args(value) if not each.is_Number)
