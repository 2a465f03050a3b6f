"""Notation to which a sentence gives another sense than the usual one, for the whole of its section."""

import re
from collections.abc import Iterable, Iterator

from chalkcheck.read.formula.syntax.habits import ROUNDS, Sense
from chalkcheck.read.formula.tex.atoms import ANGLES, BARS, CURLY, SQUARE, Atoms, split, walk, written
from chalkcheck.read.prose.formulas import Formula
from chalkcheck.read.prose.tables import WHAT, phrase
from chalkcheck.read.prose.words import Words

_PLAIN = r" (?!(not|of|in|for|from|with|by|on|at|to|that|and \$|[,.;:$]) )\S+"


def named_by(words: Words, patterns: Iterable[re.Pattern[str]]) -> Iterator[Formula]:
    matches = (found for each in patterns if "$" in words.text for found in each.finditer(words.text))
    return (x for found in matches for x in words.within(found))


def called(nouns: str, *others: str) -> tuple[re.Pattern[str], ...]:
    """ "A and B are convex sets", "the sets A and B". In "we set A", the word is a verb."""
    return (
        phrase(rf"{WHAT} (be|is|are|denotes?|for|the)({_PLAIN}){{0,5}}? ({nouns})"),
        phrase(rf"(?<!^)(?<!we )(?<!and )(?<!then )(?<!now )(?<![,:] )({nouns}) {WHAT}"),
        *map(phrase, others),
    )


_NO_NUMBER = called(
    r"(sub)?(set|space)s?(?! to| size)|convex bod(y|ies)|(cone|poly(tope|hedron)|ball)s?|polyhedra"
    r"|(markov|transition|stochastic|probability) kernels?|(operator|permutation|rotation)s?(?! norm)"
    r"|linear (map|transformation)s?|(hessian|jacobian|preconditioner)s?|projections|reflections"
)
_NO_MEAN = called(
    r"median|mode|mid-?(range|point)|(max|min)imum(?![- ]likelihood| variance)|largest|smallest|bound"
    r"|(weighted|geometric|harmonic|trimmed|truncated|moving|population|true) (mean|average)|point(?! estim)",
    r"(let|denote by|write) (?P<what>\$) (be|denote|the|for)"
    r"(?!( \S+){0,5} \S*(mean|average|cent(er|r)\w*)s?)",
)
_NO_CONSTANT = called(
    r"policy|prior|probability|proportion|fraction|error|residual|edge",
    r"let (?P<what>\$) (be|denote) (the|an?)(?!( \S+){0,5} (gamma|zeta|euler\S*|base|circle|constant))",
)
_NO_CHANCE = called(r"polynomial|price|pressure|payoff|profit|power|perimeter")
_BEFORE = phrase(
    r"(?P<what>\$) (be|is|denotes?|for|the|contains?)( [^,.;]+)?"
    r" (before|prior to|at the (start|beginning) of)"
)
_CALLED = {
    Sense.NO_NUMBER: _NO_NUMBER,
    Sense.NO_MEAN: _NO_MEAN,
    Sense.NO_CONSTANT: _NO_CONSTANT,
    Sense.BEFORE: (_BEFORE,),
}
_ROUNDING = phrase(
    r"(integ(er|ral)|fractional|positive) parts?|floor|ceiling|(greatest|largest|nearest) integer|rounded"
    r"|(equivalence|residue|congruence) class(es)?|cosets?|iverson"
)
_NAMING = phrase(r"denot\w+|writ\w+|stands? for|means|defin\w+|\$ (is|be) the")
_COUNTED = phrase(r"non-?zero|hamming|degree|depth|number of (ones|bits|digits|letters|symbols)")
_BRACKETS = {SQUARE: phrase(r"square brackets?"), CURLY: phrase(r"braces|curly brackets?")}
_TIME = r"(round|time|step|iteration|epoch|period|stage|episode|day)s?"
_COUNTING = phrase(rf"iterates?|(at|in|after|of|on)( each| every| the)? ({_TIME}|time step) \$|-?th {_TIME}")
_SUPERSCRIPTS = phrase(
    rf"superscripts?( \S+){{0,6}} ({_TIME}|ind(ex\w*|ices))|{_TIME}( \S+){{0,4}} superscripts?"
)
_SAMPLED = phrase(r"i\.?i\.?d\.?|identically|copies|samples|sample (of|from|mean|average)|random sample")
_OTHER_VALUES = re.compile(r"discrete uniform|the integers|\bdic?e\b|\\\{\s*(-1|\\pm)")
_LAW = re.compile(r"(?:U|Unif\w*|Ber\w*)\}? ?[(\[]([^()]+)[)\]]")


def senses_of(words: Words) -> Iterator[tuple[Sense, str]]:
    for formula in words.formulas():
        first, *rest = split(formula.atoms, {"=", ":=", r"\subset", r"\subseteq"})
        if shape := _explained_bracket(words, formula, first, defines=bool(rest)):
            yield Sense.BRACKETS, shape
        yield from ((Sense.BRACKETS, each) for each in _other_measures(words, first, rest))
        if rest and any(each.sign in (r"\subset", r"\subseteq") for each in formula.atoms):
            yield from ((Sense.NO_NUMBER, each) for side in (first, *rest) for each in _names(side))
        for each in first if not rest and _COUNTING.search(words.text) else ():
            if each.kind == "letter" and ROUNDS.fullmatch(written(each.sup)) and _names(first):
                yield Sense.ITERATE, each.text
        if (laws := _LAW.findall(written(formula.atoms))) and _OTHER_VALUES.search(words.quoted()):
            yield from ((Sense.OTHER_LAW, each) for each in laws if each != "0, 1")
    for sense, patterns in _CALLED.items():
        sides = (
            split(each.atoms, {r"\in", r"\subset", r"\subseteq"})[0] for each in named_by(words, patterns)
        )
        yield from ((sense, name) for side in sides for name in _names(side))
    yield from ((Sense.NO_CHANCE, x) for each in named_by(words, _NO_CHANCE) for x in each.heads & {"P"})
    if _ROUNDING.search(words.text):
        yield from ((Sense.BRACKETS, shape) for shape, name in _BRACKETS.items() if name.search(words.text))
    yield from [(Sense.ITERATE, "")] * bool(_SUPERSCRIPTS.search(words.text))
    yield from [(Sense.SAMPLE, "")] * bool(_SAMPLED.search(words.text))
    yield from [(Sense.OTHER_LAW, "1, 6")] * bool({"die", "dice"} & {*words.spelled})


def _names(atoms: Atoms) -> list[str]:
    """The letters of a list of names, each with a _ if it has a subscript."""
    names = [each for each in split(atoms, {",", r"\dots", "."}) if each]
    is_a_list = all(len(each) == 1 and each[0].kind == "letter" for each in names)
    return [each[0].text + "_" * bool(each[0].sub) for each in names if is_a_list]


def _other_measures(words: Words, side: Atoms, values: list[Atoms]) -> Iterator[str]:
    """|x| for a count of entries, with its letter, and ⟨x, y⟩ for a product with weights."""
    if len(side) == 1 and side[0].is_bracket(BARS) and _NAMING.search(words.text):
        yield from (BARS + each for each in side[0].letters if _COUNTED.search(words.text))
    if len(side) == 1 and side[0].is_bracket(ANGLES) and not side[0].sub and len(values) == 1:
        is_general = len(side[0].inside) == 3 and not any(each.scripted for each in side[0].inside)
        row = [each.text for each in values[0] if each.kind == "letter"]
        if is_general and len(row) == len(values[0]) == 3 and {row[0], row[2]} == side[0].letters:
            yield ANGLES


def _explained_bracket(words: Words, formula: Formula, side: Atoms, *, defines: bool) -> str:
    """The shape of the [x] or {x} that the sentence explains. [n] is a range, unless it is said to round."""
    if len(side) != 1 or not side[0].is_bracket(SQUARE, CURLY) or side[0].scripted:
        return ""
    inside = written(side[0].inside)
    is_general = inside in (*"abrtuxyz", r"\cdot", r"\alpha")
    is_a_set = "set" in words.spelled or any(each.sign == r"\dots" for each in walk(formula.atoms))
    is_explained = is_general and not is_a_set and (defines or _NAMING.search(words.text))
    return side[0].text if is_explained or (_ROUNDING.search(words.text) and "," not in inside) else ""
