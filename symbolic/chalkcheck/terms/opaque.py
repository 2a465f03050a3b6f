r"""Symbols that stand for notation with no operator, such as ∇f(x), KL(P ‖ Q) or the size of a set.

Each is an ordinary variable, applied to all that the notation depends on, so whatever is proved of it holds
of the real thing. A counterexample that gives it an arbitrary value means nothing.

Its name is `\mathord{template}`. In the template, #1 marks the first argument, and #(1) the same where a
compound needs brackets. If an argument is a lambda, #1 marks its body and #0 its variable.
"""

import re

from chalkcheck.terms.operators import Op
from chalkcheck.terms.sorts import Function, Sort
from chalkcheck.terms.term import Term, variable

_MARK = r"\mathord{"
_ARBITRARY = re.compile(r"^\w+_\{\\m(in|ax)\}$|^\([^,]*\)_\{\[#\d+\]\}$|^\|(\\mathcal\{\w\}|#\(1\)|\w)\|$")

ADMISSIBLE = r"#1 \text{ is admissible}"  # the range of an extremum that names none
ALL_BUT = r"\text{all but } "  # begins the σ-algebra of a mean over some of the variables
OF_ARRAYS = r"\int #1 \, d#0"  # an integral of arrays, which the kernel does not have
DENSE = r"(\ldots)_{[#1]}"  # a sequence of points that gives the random extrema of a step


def uninterpreted(template: str, sort: Sort, *arguments: Term, random: bool = False) -> Term:
    """The notation `template` with its holes filled, as a term of the given sort."""
    for argument in reversed(arguments):
        sort = Function(argument.sort, sort)
    return variable(_MARK + template + "}", sort, random=random)(*arguments)


def template_of(symbol: Term) -> str | None:
    marked = symbol.op is Op.VARIABLE and symbol.name.startswith(_MARK)
    return symbol.name[len(_MARK) : -1] if marked else None


def opaque(term: Term) -> bool:
    """Does the term hold notation whose meaning the checker does not know?"""
    return any(template_of(symbol) is not None for symbol in term.free)


def is_arbitrary(symbol: Term) -> bool:
    """Is it the end of a range, or the size or a member of a set, that the text leaves open?"""
    return bool(_ARBITRARY.search(template_of(symbol) or ""))


def is_member(term: Term) -> bool:
    """Is it the k-th member of a set, or a point of a domain of integration?"""
    return term.op is Op.APPLY and bool(re.search(r"_\{\[#\d+\]\}$", template_of(spine(term)[0]) or ""))


def is_a_measure(term: Term) -> bool:
    """Is it the size of a set or of a domain of integration, or a point of such a domain?"""
    return (template_of(spine(term)[0]) or "").startswith(("|", r"\int"))


def obscure(term: Term) -> bool:
    """Does the term hold notation that has a meaning, which the checker does not know?"""
    return any(template_of(symbol) is not None and not is_arbitrary(symbol) for symbol in term.free)


def spine(term: Term) -> tuple[Term, list[Term]]:
    """The function at the head of f(a)(b)…, and the applications from the innermost out."""
    applications: list[Term] = []
    while term.op is Op.APPLY:
        applications.insert(0, term)
        term = term.args[0]
    return term, applications
