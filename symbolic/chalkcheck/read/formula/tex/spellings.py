"""The many ways to type one sign, and what kind of sign it is. The long lists are in `spellings.toml`."""

import tomllib
from pathlib import Path

_VOCABULARY = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _listed(name: str) -> frozenset[str]:
    return frozenset(_VOCABULARY[name].split())


def _synonyms(name: str) -> dict[str, str]:
    return {other: row.split()[0] for row in _VOCABULARY[name].splitlines() for other in row.split()}


def _arities(name: str) -> dict[str, int]:
    return {command: int(count) for count, row in _VOCABULARY[name].items() for command in row.split()}


SYNONYMS, ACCENTS, FONTS = _synonyms("signs"), _synonyms("accents"), _synonyms("fonts")
GREEK, BUILT_IN, TEXTS = _listed("greek"), _listed("built_in"), _listed("texts")
INVISIBLE, TRANSPARENT = _arities("invisible"), _arities("transparent")
OPERATOR_NAMES = {name[1:]: name[1:] for name in BUILT_IN} | _synonyms("operators")
WITH_COLUMNS = _listed("alignments_with_columns")
ALIGNMENTS = WITH_COLUMNS | _listed("alignments")

SIDED_BARS = {
    r"\lvert": ("|", "left"),
    r"\rvert": ("|", "right"),
    r"\lVert": (r"\|", "left"),
    r"\rVert": (r"\|", "right"),
}
SIZES = {r"\left": "left", r"\mleft": "left", r"\right": "right", r"\mright": "right", r"\middle": "middle"}
SIZES |= {
    rf"\{size}{suffix}": side
    for size in ("big", "Big", "bigg", "Bigg")
    for suffix, side in (("", ""), ("l", "left"), ("r", "right"), ("m", "middle"))
}

LETTERS = GREEK | _commands("ell imath jmath hbar")
FONT_SWITCHES = _commands("bf bfseries cal sf tt rm it sc")
FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac")
BINOMIALS = _commands("binom dbinom tbinom")
THIN_SPACES = _commands(", ; : > enspace thinspace medspace thickspace space") | {"\\ ", "\\\n", "~"}
# The commands of beamer, which may say between < and > on which slides their argument shows.
OVERLAYS = _commands("only uncover visible onslide alert structure action")

# Short names that are typed as bare letters. Those in the second set are products unless a bracket follows.
BARE_NAMES = frozenset({"Reg", "MSE", "UCB", "LCB", "OPT", "ALG", "RSS", "MLE", "error"})
BARE_FUNCTIONS = frozenset({"KL", "TV", "SD", "SE", "Bin", "Ber", "Poi", "Exp", "Geo", "Vol", "Unif"})

INEQUALITIES = frozenset({"<", ">", r"\le", r"\ge"})
EXACT = INEQUALITIES | {"=", r"\ne", r"\equiv"}
DEFINING = frozenset({":=", "=:"})
ROUGH = _commands("approx lesssim gtrsim ll gg propto asymp")
LOEWNER = _commands("preceq succeq prec succ")
BELONGING = _commands("in notin sim subseteq supseteq subsetneq to gets perp")
RELATIONS = EXACT | DEFINING | ROUGH | LOEWNER | BELONGING
CONNECTIVES = {
    r"\iff": "iff",
    r"\implies": "implies",
    r"\impliedby": "impliedby",
    "'iff'": "iff",
    "'implies'": "implies",
}
INTEGRALS = _commands("int iint iiint oint")
TIMES = frozenset({r"\cdot", r"\times", "*"})
UNKNOWN_OPERATIONS = _commands("oplus otimes odot ominus oslash circ bullet triangle mod")
BINARY = TIMES | UNKNOWN_OPERATIONS | {"+", "-", "/"} | _commands("pm mp cup cap setminus wedge vee")
KNOWN_SIGNS = (
    RELATIONS
    | BINARY
    | set(SYNONYMS.values())
    | set(",;.!&?")
    | _commands(r"iiint oint angle dagger ddots # % uparrow downarrow searrow nearrow")
) - {r"\sqrt"}

KNOWN_COMMANDS = KNOWN_SIGNS | _commands("over choose end")
SCRIPTABLE = RELATIONS | _listed("scriptable")

# The phrases that give prose its logic. Whatever comes between them is kept as it is.
PHRASES = {
    "for all": r"for (?:all|every|any|each)",
    "at least": r"(?:larger|greater|bigger) than or equal to",
    "at most": r"(?:less|smaller) than or equal to",
    "for some": r"for some",
    "exists": r"there (?:exists?|is|are)",
    "iff": r"if and only if|iff|equivalently",
    "surely": r"a\.\s?s\b\.?|almost surely|(?:with probability|w\.p\.) (?:1|one)(?![\w./-])",
    "with probability": r"with (?:high )?prob(?:ability|\.)|w\.\s?(?:h\.)?p\b\.?",
    "such that": r"such that|s\.\s?t\b\.?|subject to",
    "implies": r"implies(?: that)?|so that|hence|thus|therefore|then",
    "otherwise": r"otherwise|else(?:where)?|o\.w\.|o/w",
    "if": r"if|whenever|when|provided(?: that)?|as long as|assuming",
    "where": r"where|since|because|recall that|using",
    "for": r"for",
    "and": r"and",
    "or": r"or",
    "eventually as": r"eventually as",
    "as": r"as",
}
