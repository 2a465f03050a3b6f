"""What prose says of a symbol: "let $X$ be a centred random variable", "for any real number $t$"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chalkcheck.read.cues import FORMULA


@dataclass(frozen=True)
class Description:
    subjects: tuple[int, ...]  # formulas of the sentence
    words: str  # in which ⟦n⟧ may stand
    position: int
    before: bool = False  # the words stand before the subjects


_SUBJECTS = r"⟦\d+⟧(?:(?:, | and |, and )⟦\d+⟧){0,8}"
_AFTER = re.compile(
    rf"(?P<subjects>{_SUBJECTS})(?:'s)? "
    r"(?:(?:to )?be|is|are|being|denotes?|(?=ha(?:s|ve) |follows? a|takes? val))\b(?P<words>.*?)"
    r"(?=$|[;:(]|\.\s*$|,? (?:and|but|so|while) (?:that |let |if |for |assume |suppose |⟦)"
    r"|, (?:for|if|we|the|it|let)\b|, ⟦"
    r"| (?:then|if|iff|such that|s\.t|where|which|satisfying|given by|defined (?:as|by|on)|i\.e)\b)"
)
_NOUNS = (
    r"(?:variables?|r\.v\.s?|vectors?|matri(?:x|ces)|functions?|numbers?|reals?|integers?|constants?|scalars?"
    r"|events?|sequences?|parameters?|filtration|algebras?|weights|probabilit(?:y|ies)|primes?|roots?)"
)
_BEFORE = re.compile(
    rf"(?P<words>(?:[A-Za-z-]+,? ){{0,4}}"
    rf"(?:{_NOUNS}|positive|non-?negative|real|fixed|even|odd|independent)) "
    rf"(?P<subjects>{_SUBJECTS})"
)
# In "the mean of $X$ is positive" and "the probability that $X$ is positive", nothing is said of X.
_GOVERNED = re.compile(
    r"\b(of|on|in|to|at|by|than|given|over|from|(probability|event|chance) that|whether) $"
)
_COMPARES = re.compile(r"\s*(equal|given|defined|called|said|known|used|then|also called|what)\b")
_DETERMINER = re.compile(
    r"(?i).*\b(?:an?|the|any|all|every|each|some|for|of|and|two|with|to|on|that|given)\s"
)
_QUALIFIER = re.compile(r" (?:of|with|on|in|over|for|from|that|at|to|by|under|following|whose|between)\b.*")

# Words that narrow nothing down.
_EMPTY = re.compile(
    r"(?i)an?|any|arbitrary|some|two|three|all|each|both|and|also|given|general|generic|its|their|of"
    r"|discrete|continuous|finite|valued|real|index|sequence"
    r"|(variable|point|value|parameter|function|element|input|output|column|row|feature|label|sample)s?"
    r"|\w*-?dimensional|(uni|multi)variate|real-valued|new|another|other|corresponding|underlying|unknown"
)
# Properties that may explain an inequality, but make no equation true.
_LOOSE = re.compile(
    r"(?i)convex|concave|smooth|lipschitz|differentiable|continuously|twice|strongly|strictly|bound|upper|lower"
    r"|increasing|decreasing|monoton|small|large|sufficiently|enough|optim|minimi|maximi|iterate|step|size"
    r"|rate|integrable|sub-?gaussian|sub-?exponential|definite|semi|objective|loss|updated|initial|^the$"
    r"|greater|less|least|most"
)
# Properties that can make an equation true which otherwise is not.
SPECIAL = re.compile(
    r"(?i)\b(cent(er|r)ed|(zero|unit)[- ](mean|variance)|mean[- ]zero|standard|normal|gaussian|bernoulli"
    r"|rademacher|uniform"
    r"|independen|i\.?i\.?d|identically|uncorrelated|disjoint|exclusive|orthogonal|orthonormal"
    r"|perpendicular|symmetr|unit |idempotent|projection|eigen|roots?\b|solution"
    r"|martingale|unbiased"
    r"|conjugate|complement|even\b|odd\b|inverse"
    r"|stationary|fixed point|linear\b|affine|measurable|same|binary)"
)
# So can these, when they are said of a symbol. Elsewhere in a sentence they only name an operation.
EQUATIONAL = re.compile(
    rf"{SPECIAL.pattern}|\b(density|mass function|distribution|(?<!or )equal|mean\b|variance|average|expect"
    r"|sum\b|derivative|ratio|indicator)"
)
UNASSUMED = re.compile(
    r"\(?\b(but )?(not necessarily|possibly|perhaps|not assumed to be) [\w.-]+( distributed)?\)?"
)
CONSTANT = re.compile(
    r"(?i)\b(constant|numbers?|reals?|integers?|scalar|deterministic|fixed|parameter|non-?random)"
)
_MOMENT = re.compile(r"\b(mean|expectation|expected value|variance) (⟦\d+⟧|zero|one|\d+\b)")
_CENTRED = re.compile(r"cent(?:er|r)ed|zero[- ]mean|mean-zero")


def descriptions(text: str) -> Iterator[Description]:
    for pattern in (_BEFORE, _AFTER):
        for match in pattern.finditer(text):
            subjects = tuple(map(int, FORMULA.findall(match["subjects"])))
            words = _DETERMINER.sub("", match["words"]) if pattern is _BEFORE else match["words"]
            governed = pattern is _AFTER and _GOVERNED.search(text, 0, match.start())
            if words.strip() and not governed and not _COMPARES.match(words):
                yield Description(subjects, words.strip(), match.start("subjects"), pattern is _BEFORE)


def properties(words: str) -> tuple[list[str], str]:
    """The adjectives and the noun of a description, and what follows them: "of $X$", "with mean $0$"."""
    rest = _QUALIFIER.search(" " + words)
    main = words[: rest.start()] if rest else words
    main = re.sub(r"⟦\d+⟧-(?!measurable)|\b(ha(s|ve)|follows?|takes?)\b", "", _CENTRED.sub("", main))
    found = re.findall(
        r"random (?:variable|vector)s?|\w+ numbers?|⟦\d+⟧-measurable|[\w.-]+", _MOMENT.sub("", main)
    )
    return [word for word in found if not _EMPTY.fullmatch(word)], rest[0].strip() if rest else ""


def moments(words: str) -> Iterator[str]:
    """The parts of "with mean $\\mu$ and variance one", each with its value as mathematics."""
    if _CENTRED.search(words):
        yield "mean $0$"
    for name, value in _MOMENT.findall(words):
        value = {"zero": "0", "one": "1"}.get(value, value)
        yield f"{name} ${value}$" if value.isdigit() else f"{name} {value}"


def without_moments(words: str) -> str:
    return _CENTRED.sub("", _MOMENT.sub("", words))


def is_loose(word: str) -> bool:
    return bool(_LOOSE.search(word))
