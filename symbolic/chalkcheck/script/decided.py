"""What to write for a relation that SymPy or Python decided on the spot, as it does `x**2 >= 0`."""

import ast
from types import FrameType

from sympy.logic.boolalg import BooleanAtom

from chalkcheck.script.source import callers, syntax_of, value_of

_INERT = {ast.Eq: "Eq", ast.NotEq: "Ne", ast.Lt: "Lt", ast.LtE: "Le", ast.Gt: "Gt", ast.GtE: "Ge"}


def how_to_keep(value: BooleanAtom) -> str:
    frame = next(callers())
    for relation in _relations_of_the_call(frame):
        again = value_of(relation, {**frame.f_globals, **frame.f_locals})
        if again is value or again is bool(value):
            name = _INERT[type(relation.ops[0])]
            sides = ", ".join(map(ast.unparse, (relation.left, *relation.comparators)))
            return (
                f"`{ast.unparse(relation)}` became {value} before it could be checked: "
                f"write `{name}({sides})`, with {name} from chalkcheck"
            )
    return (
        f"a relation became {value} before it could be checked: "
        "write it with chalkcheck's Eq, Ne, Le, Lt, Ge or Gt, and never with == or !="
    )


def _relations_of_the_call(frame: FrameType) -> list[ast.Compare]:
    """Those in the statement that is being run, then those in earlier values of the names that it uses."""
    line, simple = frame.f_lineno, ast.Expr | ast.Assign | ast.Return | ast.withitem
    parts = [each for each in ast.walk(syntax_of(frame.f_code.co_filename)) if isinstance(each, simple)]
    running = [each for each in parts if any(_spans(node, line) for node in ast.walk(each))]
    used = _names(*running)
    earlier = [
        each
        for each in reversed(parts)
        if isinstance(each, ast.Assign) and each.lineno < line and used & _names(*each.targets)
    ]
    relations = (node for each in (*running, *earlier) for node in ast.walk(each))
    return [
        each
        for each in relations
        if isinstance(each, ast.Compare) and len(each.ops) == 1 and type(each.ops[0]) in _INERT
    ]


def _spans(node: ast.AST, line: int) -> bool:
    return isinstance(node, ast.expr) and node.lineno <= line <= (node.end_lineno or node.lineno)


def _names(*trees: ast.AST) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
