"""The reciprocal and the inverse functions of trigonometry, circular and hyperbolic."""

from collections.abc import Callable

from chalkcheck.notions.notion import Kind, Notion
from chalkcheck.terms import PI, Op, Term, build, cos, ln, sin, sqrt

_BUILT_IN = ("cot", "sec", "csc", "coth", "arccos")  # LaTeX has a command for these


def _function(name: str, in_sympy: str, formula: str, value: Callable[[Term], Term], *given: str) -> Notion:
    command = rf"\{name}" if name in _BUILT_IN else rf"\operatorname{{{name}}}"
    return Notion(
        name,
        "The function with this formula, wherever that has a value.",
        (f"{command}(x) = {formula}", *given),
        printed=f"{command}(#1)",
        spellings=(name,),
        in_sympy=in_sympy,
        takes=(Kind.NUMBER,),
        meaning=lambda _, x: value(x),
    )


NOTIONS = (
    _function("cot", "cot", r"\cos x / \sin x", lambda x: cos(x) / sin(x), r"\sin x \ne 0"),
    _function("sec", "sec", r"1 / \cos x", lambda x: 1 / cos(x), r"\cos x \ne 0"),
    _function("csc", "csc", r"1 / \sin x", lambda x: 1 / sin(x), r"\sin x \ne 0"),
    _function("coth", "coth", r"1 / \tanh x", lambda x: 1 / build(Op.TANH, x), "x > 0"),
    _function("sech", "sech", r"1 / \cosh x", lambda x: 1 / build(Op.COSH, x)),
    _function("csch", "csch", r"1 / \sinh x", lambda x: 1 / build(Op.SINH, x), "x > 0"),
    _function("arccos", "acos", r"\pi/2 - \arcsin x", lambda x: PI / 2 - build(Op.ARCSIN, x), r"|x| \le 1"),
    _function("arsinh", "asinh", r"\ln(x + \sqrt{x^2 + 1})", lambda x: ln(x + sqrt(x**2 + 1))),
    _function("arcosh", "acosh", r"\ln(x + \sqrt{x^2 - 1})", lambda x: ln(x + sqrt(x**2 - 1)), r"x \ge 1"),
    _function(
        "artanh", "atanh", r"\frac12 \ln\frac{1+x}{1-x}", lambda x: ln((1 + x) / (1 - x)) / 2, "|x| < 1"
    ),
)
