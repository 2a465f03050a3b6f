"""What a sentence lets on about its symbols, whatever its grammar. To miss it could prove a false step."""

import re
from collections.abc import Iterator

from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.read.prose.clauses import Hints
from chalkcheck.read.prose.formulas import Form, of_text
from chalkcheck.read.prose.picks import lasts, picked
from chalkcheck.read.prose.relations import densities, relations
from chalkcheck.read.prose.senses import called, named_by, senses_of
from chalkcheck.read.prose.tables import LIST, WHAT, phrase
from chalkcheck.read.prose.words import Words

_WORD = r" (?!(not|\w+n't|nor?|of|in|for|from|with|by|on|that|linear|and \$|[,.;:]) )\S+"
_NO_COUNT = r"(?<!size )(?<!length )"
_NO_PLURAL = r"(?!( (?!(is|are|be) )\S+)? (?!(is|was|has) )\w+[^s\W]s )"  # as in "n points drawn at random"
_GROWS = r"(var(y|ies)|grow(s|ing)?|increases?|scales?|diverges?|shrinks?)"
_MAY_GROW = phrase(rf"{WHAT} (may|can|to|(is|are) allowed to|also)( also)? (grow|diverge|tend to infinity)")
_VARIES = phrase(
    rf"{WHAT}( (?!not |\w+n't |nor? |\$)\S+){{0,6}}?"
    rf" (functions? of|depend(s|ing|ent)?( \w+ly)? (up)?on|{_GROWS}( \w+ly)? (with|like))"
    rf"( \w+){{0,3}} (?P<on>{LIST})"
)
_NOT_ASSUMING = r"(not|cannot|\w+n't|without|never|no longer)( \w+)? (assum|suppos|requir)\w+( that)?"
_BY_CHANCE = r"(i\.?i\.?d|independent|random|(sub-?)?gaussian|normal|rademacher)(?<!linearly independent)"
_OBSERVED = r"(data|samples?|past|history|observations|rewards)"
_OPERATOR = r"(bellman|nonlinear|non-linear|proximal)( \w+)? operators?|-?contractions?( map\w*)?"
_ESTIMATE = r"mle|empirical(ly)? best|(least squares|maximum likelihood) estimator"
_RANDOM = (
    rf"(sampl(es?|ing)|draws?|drawing)( \w+){{0,3}} {_NO_COUNT}{WHAT} (at random|from|according|\w+ly)",
    rf"{_NO_COUNT}{WHAT}{_NO_PLURAL}({_WORD}){{0,2}}"
    r" (drawn|sampled|(\w+ )?at random|randomly|stopping times?)",
    rf"stopping times? {WHAT}",
    rf"{WHAT} (has|have|with)({_WORD}){{0,2}} {_BY_CHANCE}({_WORD}){{0,2}} (entries|rows|columns)",
    rf"{WHAT} (be|is|denotes?) the (first time|hitting time|noise(?= term| [,.]| and)|{_ESTIMATE})",
    rf"{WHAT}({_WORD}){{0,2}} (depends|based) on (the|past|previous) {_OBSERVED}",
    rf"{WHAT}({_WORD}){{0,3}} (after (seeing|observing)|(fitted|trained) (to|on)|(learned|estimated) from)",
    rf"{WHAT} (be|is) the number( [^$ .;]+){{1,6}} (is|be) (poisson|geometric|binomial|random)",
    rf"{_BY_CHANCE}\S*( [^ .;]+)*? {WHAT} (be|is) the index of the (largest|smallest|best|m(ax|in)imum)",
    rf"{WHAT} (be|is|denotes?) (an?|the)( test| sufficient)? (statistic|function of the {_OBSERVED})",
    rf"{WHAT} (be|is|denotes?) (an estimator|the (empirical risk minimi[sz]er|erm|output of sgd))",
    rf"{WHAT} (be|is|denotes?) the \w+ (returned by|(played|pulled) (by|at|in)|that the \w+ (plays|pulls))",
    rf"{WHAT} (be|is|denotes?) the (sample|empirical) (median|standard deviation|maximum|minimum|quantile)",
    rf"{WHAT}({_WORD}){{0,2}} (chosen|selected) (adaptively|by cross-validation)",
    rf"{WHAT} (is data-dependent|(has|have) an?({_WORD}){{0,2}} prior)",
)

# The words of `--assume` for what each phrase shows its symbols to be.
_SORTS = {
    **dict.fromkeys(map(phrase, _RANDOM), "random"),
    phrase(
        rf"{WHAT} (be|is|are|denotes?|the|an?)({_WORD}){{0,8}}? matri(x|ces)(?= [,.;:]|$| of| with| and)"
    ): "a matrix",
    phrase(rf"{WHAT} (be|is|denotes?)({_WORD}){{0,3}}? projection onto( \S+){{1,3}} set"): "a function",
    phrase(rf"{WHAT} (be|is|denotes?)({_WORD}| \$){{0,3}}? ({_OPERATOR})"): "a mapping",
    phrase(rf"\$ matri(x|ces) {WHAT}"): "a matrix",
    phrase(rf"({_OPERATOR}) {WHAT}"): "a mapping",
}


def _as_its(law: str, role: str, power: str = "") -> str:
    """The sentence gives that role to the law's last parameter, as in "Exp(λ), with mean λ"."""
    written = rf"\S*{law}\}}?\s*\$?(\\left)?\(([^()]*,\s*)?(?P<it>[^(),]+?)(\\right)?\)"
    return rf"{written}.* ({role})( is| of)? \$?\(?(?P=it)\)?{power}\$?\W?"


# A piece of each convention, and the words that go against it. They are sought with the formulas too.
_RIVALS = {
    "is the rate": phrase(
        r"(with|and) scale|scale parameter|parametri[sz]ed by (its|the) mean",
        _as_its(r"[Ee]xp\w*", "mean|expectation|expected value"),
    ),
    "is the scale": phrase(r"rate( parameter)? \$\\theta\$\S*"),
    "is the variance": phrase(
        r"(the|with|and) precision",
        _as_its("(N|normal)", "(?P<root>standard deviation)|variance", r"(?(root)|\^2)"),
    ),
    "are discrete": phrase(
        r"\$ (is|are|be)( an?| \w+ly)? (continuous|gaussian|normal)",
        r"densit(y|ies)|pdfs?|differential entrop\w+",
        r"(continuous|gaussian|normal) (random|variables?|distributions?|laws?|case|noise|channel|sources?)",
        r"\S*\\sim\W*(\\\w+\W*)?(N|Exp)\W\S*",
    ),
    "starts at": phrase(r"number of failures|before the first|\S*Geom.*\\\{0,\S*"),
    r"\|\Pi": phrase(r"projection onto( \S+){1,2} (sphere|non-?convex)"),
    "is row": phrase(
        r"columns?( is| are)? \$[^A-Z ]*[a-z]\W*_\S*", r"\$ (is|be|are)( [^ .;]+){1,5} columns? of"
    ),
    "in nats": phrase(r"in bits"),
}


def _disclaimed(quality: str) -> tuple[str, ...]:
    """The ways to say that a symbol need not have it."""
    return (
        rf"{WHAT} (is|are|need|may|might) not( \w+){{0,3}} ({quality})",
        rf"{WHAT} (be|is|are)( [^$ ]+){{0,7}} not (necessarily|assumed( to be)?) ({quality})",
        rf"{_NOT_ASSUMING} {WHAT} (is|are|to be|be) ({quality})",
    )


POSITIVE = ("# > 0", r"# \ge 0")
_SQUARE_INTEGRABLE = r"#^2 \text{ is integrable}"
# How the provisos begin that an author denies by these words for #.
_DENIED = {
    POSITIVE: called(
        r"correlation|log-likelihood|regression coefficient|(any|arbitrary) real(?! number \$)",
        f"{WHAT}( [^$]+)? (may|can|possibly)( also)?( be)? negative",
        f"{WHAT}( [^$]+)? (either|any|both|arbitrary) signs?",
        *_disclaimed("positive|non-?negative"),
    ),
    ("# < 1",): called(r"number(?= of)|dimension"),
    (r"# \ge 1",): called(r"(lipschitz|smoothness) constant|temperature|slope"),
    (r"# \text{ is convex}",): called(r"(non|quasi|log)-?convex", *_disclaimed("convex")),
    (r"# \text{ is concave}",): called(r"(non|quasi|log)-?concave", *_disclaimed("concave")),
    (r"#^* \le",): called(r"maximum(?= of| value)"),
    (_SQUARE_INTEGRABLE,): (phrase(f"{WHAT} (has|have|with) (infinite|no finite) variance"),),
    (r"# \text{ is integrable}", _SQUARE_INTEGRABLE): called(
        r"cauchy(?! sequence)",
        f"{WHAT}( [^$]+)? (infinite|no finite) (mean|expectation)",
        *_disclaimed("integrable"),
    ),
}
_CONFIDENT = phrase(
    r"(with (a )?(probability|confidence)|w\.p( \.)?)( of)?( at least| (greater|more|larger|no less) than)?"
    r" (?P<what>\$)"
)
_THE_BOUND = (
    r"(this|(the|this)( last| above| upper| tail| failure)?"
    r" (right([- ]hand)?[- ]side|r\.?h\.?s( \.)?|bound|probability|expression))( above| of \S+)?"
)
_LEVELLED = (
    phrase(rf"(set|setting|equating|making) {_THE_BOUND} (equal to|to be|to|equal) {WHAT}"),
    phrase(rf"(set|setting|let|letting) {WHAT} (equal to|to be|to|be|denote|equal) {_THE_BOUND}"),
)
_AT_LEAST = re.compile(r"^\s*(\\geq?(slant)?\b|>)?\s*")
_DISCLAIMS = phrase(f"{_NOT_ASSUMING} {WHAT}")
_SIGNED = re.compile(r"(>|\\geq?(slant)?)\s*0\W*$")
_COVARIANCE = re.compile(r"N\}?(_\w)?\s*(\\left)?\([^,()]+,\s*\\Sigma\s*(\\right)?\)")
_BARE_NORM = re.compile(
    r"(\\left)?\\(\||l?Vert)[^|]{1,24}?\\(\||r?Vert)\s*(?P<rest>$|:?=|\\coloneqq|\\triangleq)"
)
_EUCLIDEAN = re.compile(
    r"euclid|standard|usual|spectral|operator|frobenius|_\{?\s*2|2\W+norm|hilbert|inner product"
)
_NORMS = {
    "inf": re.compile(r"\b(sup\w*|max\w*|uniform|infinity)\W+norm|_\{?\s*\\infty"),
    "1": re.compile(r"(ell|l|L|\|)\W*_\{?\s*1|\b1\W+norm"),
}
_APPROACH = re.compile(
    r"(?<![\w\\])(?P<names>([A-Za-z], ?)*(\\[A-Za-z]+|[A-Za-z]))\s*"
    r"\\(to|\w*rightarrow|downarrow|searrow|uparrow)\s*"
    r"(?P<point>0(?![.\d]*\d)|\+?\s*\\infty)"
)


def hints_of(words: Words) -> Hints:
    named = (
        (each if each.form is Form.NAME else of_text(each.subject, each.place), sort)
        for pattern, sort in _SORTS.items()
        for found in pattern.finditer(words.text)
        for each in words.within(found)
        if each.form is Form.NAME or (each.form is Form.RANGE and is_capital(each.subject or "x"))
    )
    varying = {
        name: frozenset[str]().union(*(each.letters for each in words.within(found, "on")))
        for found in _VARIES.finditer(words.text)
        for each in words.within(found)
        for name in each.heads
    }
    growing = (each for found in _MAY_GROW.finditer(words.text) for each in words.within(found))
    varying = {name: frozenset("nT") - {name} for each in growing for name in each.heads} | varying
    approaches = (found for each in words.formulas() for found in _APPROACH.finditer(each.text))
    limits = {x.strip(): each["point"] != "0" for each in approaches for x in each["names"].split(",")}
    normal = (of_text(r"\Sigma", x.place) for x in words.formulas() if _COVARIANCE.search(x.text))
    sorts = (*named, *((each, "a matrix") for each in normal))
    return Hints(
        sorts,
        varying,
        _norm(words),
        limits,
        frozenset(_gone_against(words)),
        tuple(relations(words)),
        frozenset(senses_of(words)),
        _confidence(words),
        frozenset(picked(words)),
        frozenset(lasts(words)),
        frozenset(densities(words)),
        next((each.bare for each in named_by(words, _LEVELLED) if not each.states), ""),
    )


def _confidence(words: Words) -> str:
    match [each.bare for found in _CONFIDENT.finditer(words.text) for each in words.within(found)]:
        case [level] if (level := _AT_LEAST.sub("", level)).startswith("1"):
            return level
    return ""


def _gone_against(words: Words) -> Iterator[str]:
    """A piece of each convention and of each proviso that the sentence rules out or disclaims."""
    said = f"{words.text} {words.quoted()}"
    yield from (usual for usual, rival in _RIVALS.items() if rival.search(said))
    denied = [(x, each) for x, patterns in _DENIED.items() for each in named_by(words, patterns)]
    denied += ((POSITIVE, each) for each in named_by(words, [_DISCLAIMS]) if _SIGNED.search(each.bare))
    for provisos, formula in denied:
        yield from (x.replace("#", name) for x in provisos for name in formula.heads if formula.subject)


def _norm(words: Words) -> str:
    """Which norm a bare ‖·‖ is, if the sentence says so."""
    for each in words.formulas():
        if found := _BARE_NORM.match(each.bare):
            is_named = not found["rest"] and r"\cdot" in each.bare and "norm" in words.text
            is_defined = found["rest"] and (found["rest"] != "=" or {"write", "denote"} & {*words.spelled})
            if is_named or is_defined:
                text = each.bare if is_defined else words.quoted().lower()
                if _EUCLIDEAN.search(text) or r"\sqrt" in text or r"\langle" in text:
                    return "2"
                return next((kind for kind, pattern in _NORMS.items() if pattern.search(text)), "any")
    return ""
