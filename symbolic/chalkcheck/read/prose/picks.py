"""The indices that a sentence gives one value. What is said of the xⱼ of such a j is no law for all."""

import re
from collections.abc import Iterator

from chalkcheck.read.prose.formulas import Form
from chalkcheck.read.prose.senses import named_by
from chalkcheck.read.prose.tables import WHAT, phrase
from chalkcheck.read.prose.words import Words

_PICKS = (
    phrase(
        rf"(let|choose|pick|take|select|fix|find|given|consider)( [a-z]+){{0,3}} {WHAT}"
        r"( be( an?( \w+){1,2})?)? (such|with|where|satisfying|(for|in|at) which"
        r"|(so|sufficiently) (large|small)|(large|small) enough)"
    ),
    phrase(rf"(fix|fixed)( [a-z]+){{0,2}} {WHAT}( ,)?( and)? (assume|suppose)"),
    phrase(rf"(assume|suppose)( (?!each|every|any|all)\S+)*? ((at|in|on) (time|round|step)|arm) {WHAT}"),
    phrase(rf"let {WHAT} (be|denote) (the|an? (\w*optimal|best|maximi|minimi)\w*)"),
    phrase(rf"(there (is|exists)|for some|(\w*optimal|best) (arm|expert|index))( [a-z]+){{0,2}} {WHAT}"),
    phrase(rf"the (chosen|selected|played|pulled|greedy|worst|first|last) [a-z]+ {WHAT}"),
)
_SUPPOSED = r"(let|assume|suppose)(?!.* (all|each|every) )"
_FOREMOST = r"the (largest|smallest|highest|lowest|final|leading|top)"
_OF_ONE_TERM = (  # the indices of these formulas are picked
    phrase(
        r"(?<!for )(?<!probability )(some|one|(?<!at )most|many|half|not all|, say|as soon as)"
        rf"( of the)? {WHAT}"
    ),
    phrase(rf"(the|all) (other|remaining) {WHAT}"),
    phrase(rf"{_SUPPOSED}( [^$ ]+)* ({_FOREMOST}|contradiction)( [^$ ]+)* {WHAT}"),
    phrase(rf"{_SUPPOSED} {WHAT} (be|is) {_FOREMOST}"),
    phrase(rf"if {WHAT} ,( then)? we (call|say)"),
    phrase(rf"^(\( )?case(?!.* (all|each|every) )( [^$ ]+)* {WHAT}"),
)
_GIVEN_A_VALUE = phrase(rf"(let|set|put|take|choose|define) {WHAT}")
_ANY_IN_RANGE = phrase(
    rf"(let|fix|consider)( [a-z]+){{0,3}} \$ (be )?(such that|with|satisfying) {WHAT}( \.|$)"
)
_END = r"\s*\w+(\s*[-+]\s*1)?\s*"
_INDEX_RANGE = re.compile(rf"{_END}((<|\\leq?\b){_END}){{2}}|\w\s*\\geq?\s*\d")
_LAST = r"\s*\{?\s*(?P<n>[a-ru-zA-Z])(?![A-Za-z])"  # A list up to s or t is the history of any round.
_ENDINGS = (
    re.compile(
        rf"\\[lc]?dots\w?\s*(,|[+<>]|\\[lg]eq?)\s*(\\?[A-Za-z]+\s*_)?{_LAST}(?!\s*\}}?\s*[,+]\s*\\[lc]?dots)"
    ),
    re.compile(rf"_\{{\s*\w\s*=\s*[01]\s*\}}\s*\^{_LAST}"),
    re.compile(r"\b(?P<n>[a-z])\s*\\times\s*(?P=n)\b"),
)


def picked(words: Words) -> Iterator[str]:
    """The letters that it gives one value. What a case supposes of xᵢ is supposed of one i."""
    named = {name for each in named_by(words, _PICKS) for name in each.heads if name in each.names}
    ranges = (each for each in named_by(words, [_ANY_IN_RANGE]) if _INDEX_RANGE.fullmatch(each.bare))
    yield from named.difference(*(each.heads for each in ranges))
    for each in (x for x in named_by(words, _OF_ONE_TERM) if x.states):
        yield from filter(each.has_index, each.letters)
    for each in named_by(words, [_GIVEN_A_VALUE]):
        if each.form is Form.NAMING and re.fullmatch("[i-n]", each.subject) and not each.gives_a_number:
            yield each.subject


def lasts(words: Words) -> Iterator[str]:
    """The n that ends a list or a range. That of Sₙ = X₁ + … + Xₙ does not, as it runs on."""
    for each in words.formulas():
        ends = (found["n"] for pattern in _ENDINGS for found in pattern.finditer(each.text))
        yield from (
            n for n in ends if not (each.form is Form.NAMING and re.search(rf"[_(]\W*{n}", each.subject))
        )
