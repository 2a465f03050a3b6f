"""Words that say what a formula would. The formula is never assumed: a proof that uses it lists it.

In a formula, #0 is the subject, #h its letter, #b what is under its hat, and #1 and #2 follow the words.
#a is #1 at the subject. Of those two, #r is the one that goes with this subject, respectively.
"""

import re
from collections.abc import Iterator

from chalkcheck.read.formula.syntax.notions import plain_name
from chalkcheck.read.formula.tex.atoms import Atom, has, split, written
from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.read.prose.formulas import Form, Formula
from chalkcheck.read.prose.tables import Table, phrase
from chalkcheck.read.prose.words import Words

A_LAW = "#0 is a law"  # its values add up to 1, over whichever range a step sums them

_OF = r"( of| for)?( (the|an?)( \w+){0,2} function)? \$"
_LEAST = rf"(minimi[sz]e[rs]?|(?<!with )(?<!has )minimum( point)?|optimum|optimal (point|solution)){_OF}"
_GREATEST = rf"(maximi[sz]e[rs]?|(?<!with )(?<!has )maximum( point)?){_OF}"
_RESTRICTING = phrase(r"(, )?(subject to|s ?\. ?t|modulo|up to|(over|among|within) (?!\$|all \$)[a-z]+)")
_AMONG = r" (over|in|on|among) \$"
_CDF = r"(c\.?d\.?f\.?|(cumulative )?distribution function)"
DENSITY = r"(p\.?d\.?f\.?|(probability )?density( function)?)"
_MASS = r"(p\.?m\.?f\.?|(probability )?mass function)"
WITH_DENSITY = r"{} \text{{ is distributed with density }} {}(u)"
_CONTRACTING = tuple(
    rf"\forall u, v : \|#0(u) - #0(v)\|{kind} \le #1 \|u - v\|{kind}" for kind in ("", r"_\infty")
)
_MIRRORED = r"\forall u : \mathbb{P}(#0 > u) = \mathbb{P}(#0 < -u)"

_FORMULAS = Table[tuple[str, ...]](
    {
        r"(-?approximate(ly)?|local(ly)?|nearly|almost|asymptotically|oblique|unnormali[sz]ed) \S+": (),
        r"unbiased( \w+){0,2} (of|for) \$": (r"\mathbb{E}[#0] = #1",),
        r"unbiased": (r"\mathbb{E}[#0] = #b",),
        r"((?<=with )|(?<=has ))(an? )?((unique |global )*minimi[sz]er|global minimum( at)?) \$": (
            r"\forall u : #h(#1) \le #h(u)",
            r"\nabla #h(#1) = 0",
        ),
        r"(?<=with )(an? )?(unique )?fixed[- ]point \$": ("#h(#1) = #1",),
        _LEAST + _AMONG: (r"\forall u \in #2 : #f(#0) \le #f(u)", r"#0 \in #2"),
        _LEAST: (r"\forall u : #f(#0) \le #f(u)", r"\nabla #f(#0) = 0", r"\forall #b : #a \le #1"),
        _GREATEST + _AMONG: (r"\forall u \in #2 : #f(#0) \ge #f(u)", r"#0 \in #2"),
        _GREATEST: (r"\forall u : #f(#0) \ge #f(u)",),
        r"(orthogonal )?projection matrix|orthogonal project(ion|or)": ("#0 #0 = #0", r"#0^\top = #0"),
        r"subgradient (of|for) \$ at \$": (r"#0 \in \partial #f(#2)",),
        r"\$ -?contracti(on|ve)|contraction( \w+)? with( \w+){1,2} \$": _CONTRACTING,
        r"diameter of \$": (r"\forall u, v \in #1 : \|u - v\| \le #0",),
        r"diameter( at most)? \$": (r"\forall u, v \in #0 : \|u - v\| \le #1",),
        r"fixed[- ]point of \$": ("#1(#0) = #0",),
        r"(binary|dummy)(?! (label|classif|tree|code|string|vector|entropy))": (r"#0 \in \{0, 1\}",),
        r"pairwise independent": (r"\forall i, j : i \ne j \implies \operatorname{Cov}(#h_i, #h_j) = 0",),
        r"(row[- ])?(?<!column-)(?<!column )stochastic matri(x|ces)|transition( probability)? matri(x|ces)": (
            r"\forall u : \|#0 u\|_\infty \le \|u\|_\infty",
            r"#0 \mathbf{1} = \mathbf{1}",
        ),
        r"(?<!not )uncorrelated with \$": (r"\operatorname{Cov}(#0, #1) = 0",),
        r"diagonal": (r"#0^\top = #0",),
        r"idempotent": ("#0 #0 = #0",),
        r"(unit|normali[sz]ed)(?= eigenvectors?)": (r"\|#0\| = 1",),
        r"orthonormal columns": (r"#0^\top #0 = I",),
        r"(orthogonal|perpendicular) to \$": (r"#0^\top #1 = 0",),
        r"(skew|anti)-?symmetric matri(x|ces)": (r"#0^\top = -#0",),
        r"(smallest|least|minimum) eigenvalue \$": (r"\lambda_{\min}(#0) = #1",),
        r"(largest|top|maximum) eigenvalue \$": (r"\lambda_{\max}(#0) = #1",),
        r"in the unit ball": (r"\|#0\| \le 1",),
        r"(in|on) the unit sphere": (r"\|#0\| = 1",),
        r"unit[- ](norm|length)": (r"\|#0\| = 1",),
        r"((?<=of )|(?<=has )|(?<=have )|(?<=with ))norm (at most|bounded by) \$": (r"\|#0\| \le #1",),
        r"(sub)?gradients bounded by \$": (r"\forall u : \|\nabla #h(u)\| \le #1",),
        r"even functions?": (r"\forall u : #h(-u) = #h(u)",),
        r"odd functions?": (r"\forall u : #h(-u) = -#h(u)",),
        **{
            rf"((?<=with )|(?<=has )|(?<=have )|(?<=and )){moment} {words} \$": (rf"{symbol}[#0] {sign} #1",)
            for moment, symbol in (("mean", r"\mathbb{E}"), ("variance", r"\operatorname{Var}"))
            for words, sign in (("at most", r"\le"), ("at least", r"\ge"))
        },
        r"second moment \$": (r"\mathbb{E}[#0^2] = #1",),
        r"means \$ \$": (r"\mathbb{E}[#0] = #r",),
        r"variances \$ \$": (r"\operatorname{Var}(#0) = #r",),
        r"(moment[- ]generating function|mgf) \$": (r"\forall u : #f(u) = \mathbb{E}[e^{u #0}]",),
        r"event (of|with) probability \$": (r"\mathbb{P}(#0) = #1",),
        r"orthonormal rows": (r"#0 #0^\top = I",),
        r"eigenvector (of|for) \$( \w+){1,3} eigenvalue \$": ("#1 #0 = #2 #0",),
        r"orthonormal": (r"\forall i, j : \langle #h_i, #h_j \rangle = \mathbf{1}\{i = j\}",),
        rf"{_CDF} of \$": (r"\forall u : #h(u) = \mathbb{P}(#1 \le u)",),
        rf"{_CDF} \$": (r"\forall u : #f(u) = \mathbb{P}(#0 \le u)",),
        rf"{DENSITY} of \$": (WITH_DENSITY.format("#1", "#h"), A_LAW),
        rf"{DENSITY} \$": (WITH_DENSITY.format("#0", "#f"), A_LAW.replace("#0", "#1")),
        rf"{_MASS} of \$": (r"\forall u : #h(u) = \mathbb{P}(#1 = u)", A_LAW),
        rf"{_MASS} \$": (r"\forall u : #f(u) = \mathbb{P}(#0 = u)", A_LAW.replace("#0", "#1")),
        r"(drawn|sampled|chosen|selected|distributed)( \w+ly)? (from|according to)( the \w+)? \$": (
            A_LAW.replace("#0", "#1"),
        ),
        rf"(probability |stationary |an? )(distribution|vector|measure)s?(?<!a vector)|{DENSITY}|{_MASS}": (
            A_LAW,
        ),
        r"distributions": (A_LAW,),
        r"(sum(s|ming)?|add(s|ing)? up) to (one|1)": (A_LAW.replace("#0", "#h"),),
        r"in the( \w+)? simplex": (A_LAW,),
        r"indicator( function| variable)? (of|for)( the event)? \$": (r"#0 = \mathbf{1}\{#1\}",),
        r"covariance( matrix)? \$": (r"\operatorname{Cov}(#0) = #1",),
        r"symmetric (random variable|distribution|(about|around) (0|zero))|symmetrically distributed": (
            _MIRRORED,
        ),
    }
)
_MARK = re.compile(
    r"(?<![A-Za-z\\])((?P<iid>i\.? ?i\.? ?d)|ind(ep(endent(ly)?)?)?)(?![A-Za-z])", re.IGNORECASE
)
_OF_A_VECTOR = re.compile(r"(?<![A-Za-z])(I|\\Sigma)(?![A-Za-z])")
# By the name of each law, how many parameters it has, its mean and its variance.
_MOMENTS = {
    r"N(_\w+|ormal)?$": (2, "{0}", "{1}"),
    "Bin": (2, "{0} {1}", "{0} {1} (1 - {1})"),
    "Ber": (1, "{0}", "{0} (1 - {0})"),
    "Poi": (1, "{0}", "{0}"),
}
_S = re.compile(
    r"\\in\s*(\\math(bb|bf|cal)\s*\{?)?S\}?(_\{?\++\}?)?\^\{?[a-z](\s*-\s*1)?\}?(_\{?\++\}?)?\W*$"
)
_HAT = re.compile(r"\\(?:wide)?hat\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\?[A-Za-z]+)")


def paraphrases(words: Words, subjects: tuple[Formula, ...], start: int, end: int) -> Iterator[str]:
    """What the words from `start` to `end` say of each subject."""
    while start < end:
        formulas, stop = words.look_up(_FORMULAS, start, end) or ((), start + 1)
        given, formulas = words.formulas(start, stop), () if words.at(_RESTRICTING, stop) else formulas
        for place, subject in enumerate(subjects if formulas else (), 1):
            values = _values(subject, given)
            values |= {"#r": values[f"#{place}"]} if len(given) == len(subjects) else {}
            for each in (x for x in formulas if all(hole in values for hole in re.findall("#.", x))):
                yield re.sub("#.", lambda hole: values[hole[0]], each)  # noqa: B023
        start = stop


def _values(subject: Formula, given: tuple[Formula, ...]) -> dict[str, str]:
    """#f is the name of the function that comes first."""
    values = {f"#{n}": x.bare if x.form is Form.NAME else f"({x.bare})" for n, x in enumerate(given, 1)}
    if given and given[0].form is Form.NAME:
        values["#f"] = given[0].names[0].partition("(")[0]
    if subject.names:
        values["#h"] = re.split(r"_\{?[0-9i]|\(", subject.names[0])[0]
    if r"\dots" in (each.sign for each in subject.atoms) and "#h" in values and given:
        values["#0"] = f"{values['#h']}_i"
    elif len(subject.names) == 1:
        values["#0"] = subject.names[0]
        if hat := _HAT.match(subject.names[0]):
            values["#b"] = hat[1]
            if given and given[0].form is not Form.NAME:
                tokens = re.findall(r"(?:\\[A-Za-z]+|.)_?", values["#1"], re.DOTALL)
                values["#a"] = "".join(f" {values['#0']} " if x == hat[1].strip("{}") else x for x in tokens)
    return values


def independence(drawn: Formula) -> str | None:
    """What a mark on the ∼, or after the law, says of X₁, …, Xₙ ∼ P."""
    if not has(drawn.atoms, {r"\sim"}) or not drawn.subject or not (mark := _MARK.search(drawn.bare)):
        return None
    return f"${drawn.subject}$ are {'i.i.d.' if mark['iid'] else 'independent'}"


def consequences(drawn: Formula) -> Iterator[str]:
    """What u ∈ Sⁿ⁻¹ means, and the moments of a normal vector or of a conditional law."""
    if space := _S.search(drawn.bare):
        yield from (x for each in drawn.names for x in _in_a_cone_or_a_sphere(each, space[0]))
    match split(drawn.atoms, {r"\sim"}):
        case [(_, *_) as subject, (name, Atom("bracket", _, _, _, (inside,)), *_)]:
            x, *given = (written(each) for each in split(subject, {r"\mid"}))
            parameters = [f"({written(each)})" for each in split(inside, {","})]
            law = next((row for key, row in _MOMENTS.items() if re.match(key, plain_name(name))), None)
            is_a_vector = _OF_A_VECTOR.search(parameters[-1]) and len(drawn.names) == 1
            if law and len(parameters) == law[0] and (given or is_a_vector):
                mean, spread = (each.format(*parameters) for each in law[1:])
                yield from _moments(x, "".join(rf" \mid {each}" for each in given), mean, spread)


def _in_a_cone_or_a_sphere(x: str, space: str) -> Iterator[str]:
    if "-" in space:
        yield rf"\|{x}\|_2 = 1"
    elif is_capital(x[0]):
        yield rf"{x}^\top = {x}"
        yield from [rf"{x} \succ 0" if "++" in space else rf"{x} \succeq 0"] * ("+" in space)


def _moments(x: str, given: str, mean: str, spread: str) -> Iterator[str]:
    is_centred = re.fullmatch(r"\((\\\w+)?\{?0\}?\)", mean)
    centred = x if is_centred else f"({x} - {mean})"
    if _OF_A_VECTOR.search(spread):
        yield rf"\mathbb{{E}}[{centred} {centred}^\top{given}] = {spread}"
        yield from [rf"{spread}^\top = {spread}"] * (r"\Sigma" in spread)
    else:
        yield rf"\operatorname{{Var}}({x}{given}) = {spread}"
    yield rf"\mathbb{{E}}[{x}{given}] = {0 if is_centred else mean}"
