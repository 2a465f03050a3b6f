"""Sentences that relate symbols in words, as "B is the inverse of A" does. Their formulas are only offered.

In a phrase, each letter in angle brackets is a formula: X and Y are capitals, A and B capitals that stand
alone, R a capital or the letter of a random sign, and f and g functions. S is a statement, D is f(x) = …, and
L a list X₁, …, Xₙ, which ends at <n>. V is X = a, W is b or X = b, M is a ∈ b, H is ½, and P is ±a, with b
for −a. Any other letter is a name or an expression.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from chalkcheck.read.formula.syntax.habits import TRANSPOSES
from chalkcheck.read.formula.syntax.ranges import trimmed
from chalkcheck.read.formula.tex.atoms import split, written
from chalkcheck.read.formula.tex.fonts import bare_letter, is_capital
from chalkcheck.read.prose.formulas import Form, Formula
from chalkcheck.read.prose.paraphrases import DENSITY, WITH_DENSITY
from chalkcheck.read.prose.tables import phrase
from chalkcheck.read.prose.words import Words

_BE = r"(be|is|are|denotes?)"
_WORDS = r"( (?!of |and \$)[^$ .;]+){0,6}?"
_THE = r"( the| an?)?( \w+){0,2}"
_MEAN = r"(mean|expectation|expected value)"
_CHANCE = r"(with probability|w\.p \.)"
_EVENLY = rf"(with equal probabilit(y|ies)|equally likely|(, )?(each )?{_CHANCE} <H>( each)?(?= [.,;]|$))"
_OTHERWISE = rf"(otherwise|{_CHANCE} \$(?= [.,;]|$))"
_TAKES = rf"<R>( {_BE}{_WORDS})? ({_BE}|equals?|tak(es?|ing)( on)?( the)? values?)( equal to)?"
_HAS_MEAN, _HAS_VARIANCE = r"\mathbb{E}[<X>] = <a>", r"\operatorname{Var}(<X>) = <b>"
_ONE_OF_TWO = r"<X> \in \{<a>, <b>\}"
_WITH_ITS_DENSITY = (
    rf"<X>( {_BE}{_WORDS})? (with|has|have|having)( the| an?)? {DENSITY}( given by)? <D>",
    rf"the {DENSITY} of{_THE} <X> (is|be)( (then |thus )?given by)? <D>",
)
_SYMMETRIC = r"<X>^\top = <X>"
_SEMIDEFINITE = (_SYMMETRIC, r"<X> \succeq 0")
_LEAST = (r"\forall u : <f>(<a>) \le <f>(u)", r"\nabla <f>(<a>) = 0")


def _two_values(chance: str) -> tuple[str, ...]:
    return rf"\mathbb{{P}}(<X> = <a>) = {chance}", rf"\mathbb{{P}}(<X> = <b>) = 1 - {chance}"


_ROWS = {
    # Moments
    rf"<a> {_BE} the {_MEAN}( and \$ {_BE} the variance)? of{_THE} <X>": (_HAS_MEAN,),
    rf"<b> {_BE} the variance of{_THE} <X>": (_HAS_VARIANCE,),
    rf"<b> {_BE} the standard deviation of{_THE} <X>": (_HAS_VARIANCE + "^2",),
    rf"<a> and <b> {_BE} the mean and( the)? variance of{_THE} <X>": (_HAS_MEAN, _HAS_VARIANCE),
    rf"denote the {_MEAN} of <X> by <a>": (_HAS_MEAN,),
    r"denote the variance of <X> by <b>": (_HAS_VARIANCE,),
    rf"denote the {_MEAN} of <X> by \$ and its variance by <b>": (_HAS_VARIANCE,),
    rf"<X> {_BE}{_WORDS}( and)?( let)? <a> {_BE} its {_MEAN}": (_HAS_MEAN,),
    rf"<X>( {_BE}{_WORDS}( and)?( let)? \$)? {_BE}{_WORDS}( and)?( let)? <b> {_BE} its variance": (
        _HAS_VARIANCE,
    ),
    rf"<X> and <Y>{_WORDS} (have|with) covariance <c>": (r"\operatorname{Cov}(<X>, <Y>) = <c>",),
    rf"<L>( \S+)*? <a> {_BE} their sum": (r"<a> = \sum_{i=1}^{<n>} <L>_i",),
    rf"<L>( \S+)*? <a> {_BE} their (average|sample mean)": (r"<a> = \frac{1}{<n>} \sum_{i=1}^{<n>} <L>_i",),
    rf"<a> {_BE} the sum of{_THE} <L>": (r"<a> = \sum_{i=1}^{<n>} <L>_i",),
    rf"<a> {_BE} the (average|sample mean) of{_THE} <L>": (r"<a> = \frac{1}{<n>} \sum_{i=1}^{<n>} <L>_i",),
    # Laws
    rf"{_TAKES} <a> {_CHANCE} <p> (, )?and( the value)? <b> {_OTHERWISE}": _two_values("<p>"),
    rf"{_TAKES} <a> (and|or) <b> {_EVENLY}": _two_values("1/2"),
    rf"{_TAKES} <P> {_EVENLY}": _two_values("1/2"),
    rf"<V> {_CHANCE} <p> (, )?and <W> {_OTHERWISE}": _two_values("<p>"),
    rf"<M>( {_BE})?( (chosen|drawn|sampled|picked|selected))? uniformly at random(?= [.,;]| and|$)": (
        r"<a> \text{ is uniform on } <b>",
    ),
    **dict.fromkeys(_WITH_ITS_DENSITY, (WITH_DENSITY.format("<X>", "<f>"),)),
    rf"<X> {_BE} <a> (if|when)( [^ .;]+)+? and <b> (otherwise|if not)": (_ONE_OF_TWO,),
    r"<V> (if|when)( [^ .;]+)+? and <W> (otherwise|if not)": (_ONE_OF_TWO,),
    rf"<X> {_BE} an? (measurable )?function of <Y>(?= [.,;]|$)": (
        r"<X> \text{ is } \sigma(<Y>)\text{-measurable}",
    ),
    # Events
    rf"<X> {_BE} the event (that|where) <S>(?= [.,;]| and \$ {_BE}|$)": (r"<X> = \{<S>\}",),
    rf"<a> {_BE} the indicator( \w+)? (of the event )?(that|of) <S>(?= [.,;]|$)": (
        r"<a> = \mathbf{1}\{<S>\}",
    ),
    rf"<A> ({_BE} (contained in|an? subset of)|implies) <B>": (r"<A> \subseteq <B>",),
    rf"<X> {_BE} the complement of <Y>": ("<X> = <Y>^c",),
    r"<L> (partition|(be|are|form) an? partition of) (the sample space|\$)": (
        r"\bigcup_{i=1}^{<n>} <L>_i = \Omega",
        r"<L>_1, \dots, <L>_{<n>} \text{ are disjoint}",
    ),
    # Numbers and functions
    rf"<a> ({_BE}( an?( real)? (number|constant|value))?|lies?)( strictly)? between <b> and <c>": (
        r"<b> \le <a> \le <c>",
    ),
    r"<a>( (?!upper|lower)\w+){1,4} bounded( in (absolute value|magnitude))? by <b>": (r"|<a>| \le <b>",),
    r"<a> and <b> (be|are)( \w+)? conjugate exponents": ("1/<a> + 1/<b> = 1",),
    rf"<c> {_BE} (either )?<a> or <b>(?= [.,;]|$)": (r"<c> \in \{<a>, <b>\}",),
    rf"<c> {_BE} <P>(?= [.,;]|$)": (r"<c> \in \{<a>, <b>\}",),
    rf"<b> {_BE} an? upper bound (on|for) <a>": (r"<a> \le <b>",),
    rf"<b> {_BE} an? lower bound (on|for) <a>": (r"<a> \ge <b>",),
    rf"<b> {_BE} the (maximum|largest) of{_THE} <L>": (r"<b> = \max_{i=1}^{<n>} <L>_i",),
    rf"<b> {_BE} the (minimum|smallest) of{_THE} <L>": (r"<b> = \min_{i=1}^{<n>} <L>_i",),
    rf"<c> {_BE} the distance (from|between) <a> (to|and) <b>": (r"<c> = \|<a> - <b>\|",),
    rf"<f> {_BE}{_WORDS} bounded above by <b>": (r"\forall u : <f>(u) \le <b>",),
    rf"<f> {_BE}{_WORDS} bounded below by <b>": (r"\forall u : <f>(u) \ge <b>",),
    rf"<f>{_WORDS} (values in|maps? into) <b>": (r"\forall u : <f>(u) \in <b>",),
    rf"<a> {_BE} (the|an?) lipschitz constant (of|for) <f>": (r"<f> \text{ is } <a>\text{-Lipschitz}",),
    rf"<g> {_BE} the inverse( function)? of <f>": (
        r"\forall u : <f>(<g>(u)) = u",
        r"\forall u : <g>(<f>(u)) = u",
    ),
    rf"<b> {_BE} the gradient of <f> at <a>": (r"<b> = \nabla <f>(<a>)",),
    rf"<a> {_BE} an? (stationary|critical) point of <f>": _LEAST[1:],
    r"<f> (attains|achieves|has) (its|an?)( \w+)? minimum at <a>": _LEAST,
    # Matrices
    r"symmetry of <X>": (_SYMMETRIC,),
    rf"<X> {_BE}( an?( matrix)?)? (\(|, (assumed|which we take)( to be)?) symmetric": (_SYMMETRIC,),
    rf"<X> {_BE}{_WORDS} hessian": (_SYMMETRIC,),
    rf"<X> {_BE}{_WORDS} (covariance|correlation|gram|kernel) matrix": _SEMIDEFINITE,
    rf"<X> {_BE} the (hat matrix|(orthogonal )?projection( matrix)? onto the (column space|span))": (
        _SYMMETRIC,
        "<X> <X> = <X>",
    ),
    rf"<X> {_BE} the{_WORDS} projection( matrix)? onto the column space of <Y>": ("<X> <Y> = <Y>",),
    rf"<X> {_BE} the inverse( matrix)? of <Y>": ("<X> = <Y>^{-1}",),
    rf"<a> {_BE} an? eigenvalue of <X>( ,)? with( \w+){{0,2}} eigenvector <b>": ("<X> <b> = <a> <b>",),
}
_HOLE = re.compile(r"<(\w)>")
_WITH_HOLES = {words: phrase("(?<!of )" + _HOLE.sub(r"(?P<\1>\\$)", words)) for words in _ROWS}
_UNSAYS = phrase(r"not|no|never|nor|unless|approximately|skew\S*|cross\S*|then")
_LIST = re.compile(r"(?P<L>\\?[A-Za-z]+)_\{?1\}?\s*,.*dots.*(?P=L)_\{?(?P<n>[A-Za-z])\}?")
_FUNCTIONS = {*"fghF", r"\phi", r"\varphi", r"\psi", r"\ell"}
_SIGNS = {r"\epsilon", r"\varepsilon", r"\sigma", r"\xi"}
_HALF = re.compile(r"1/2|0?\.5|\\[dt]?frac\s*\{?1\}?\{?2\}?")
_DECOMPOSED = phrase(r"svd|(singular[- ]value|spectral|eigen(value)?)[- ]?decomposition|diagonali[sz]\w+")


def relations(words: Words) -> Iterator[str]:
    yield from _decompositions(words)
    end = found.start() if (found := _UNSAYS.search(words.text)) else len(words.text)
    for row, formulas in _ROWS.items() if "$" in words.text else ():
        for found in (pattern := _WITH_HOLES[row]).finditer(words.text, 0, end):
            values = [_values(hole, x) for hole in pattern.groupindex for x in words.within(found, hole)]
            if all(values):
                filled = {hole: text for each in values for hole, text in each.items()}
                yield from (_HOLE.sub(lambda hole: filled[hole[1]], each) for each in formulas)  # noqa: B023


def densities(words: Words) -> Iterator[str]:
    """The functions that it defines as densities. Each is 0 outside the range that is given for it."""
    for pattern in (_WITH_HOLES[row] for row in _WITH_ITS_DENSITY):
        for formula in (x for found in pattern.finditer(words.text) for x in words.within(found, "D")):
            yield from formula.heads


def _values(hole: str, formula: Formula) -> dict[str, str]:
    """What stands for the hole, if the formula is of its kind."""
    name = formula.names[0] if len(formula.names) == 1 and formula.form is not Form.RELATION else ""
    match hole:
        case "S":
            return {hole: formula.bare} if formula.states else {}
        case "L":
            return listed.groupdict() if (listed := _LIST.fullmatch(formula.subject)) else {}
        case "V":
            value = formula.bare.partition("=")[2]
            return {"X": name, "a": value} if formula.gives_a_number and name else {}
        case "W":
            return (
                {"b": formula.bare.rpartition("=")[2]} if formula.gives_a_number or not formula.states else {}
            )
        case "P":
            size = formula.bare.removeprefix(r"\pm")
            return {"a": size, "b": f"-{size}"} if size != formula.bare else {}
        case "M":
            members = formula.bare.partition(r"\in")[2]
            return {"a": name, "b": members} if name and members and formula.form is Form.RANGE else {}
        case "H":
            return {hole: "1/2"} if _HALF.fullmatch(formula.bare) else {}
        case "R":
            return {"X": name} if is_capital(name) or bare_letter(name.partition("_")[0]) in _SIGNS else {}
        case "D":
            return {"f": name.partition("(")[0]} if formula.form is Form.NAMING and "(" in name else {}
        case "A" | "B":
            return {hole: name} if formula.form is Form.NAME and is_capital(name) else {}
        case "X" | "Y":
            return {hole: name} if is_capital(name) else {}
        case "f" | "g":
            return {hole: name.partition("(")[0]} if bare_letter(name) in _FUNCTIONS else {}
    is_plain = formula.form is Form.EXPRESSION and not formula.displayed
    text = name or (formula.bare if formula.atoms[1:] == () else f"({formula.bare})") * is_plain
    return {hole: text} if text else {}


def _decompositions(words: Words) -> Iterator[str]:
    """In a singular value or spectral decomposition UDVᵀ, the U and V are orthogonal and D is diagonal."""
    for formula in words.formulas() if words.have(_DECOMPOSED) else ():
        match split(trimmed(formula.atoms), {"="})[-1]:
            case (left, middle, right) if right.sup and not (left.sup or middle.sup):
                u, d, v = left.latex, middle.latex, replace(right, sup=()).latex
                if written(right.sup) in ("T", *TRANSPOSES) and all(map(is_capital, (u, d, v))):
                    yield from (rf"{x}^\top {x} = I" for x in dict.fromkeys((u, v)))
                    yield rf"{d}^\top = {d}"
                    yield from [rf"{v} {v}^\top = I"] * (u == v)
