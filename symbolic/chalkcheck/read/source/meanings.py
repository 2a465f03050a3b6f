"""What each command means at a point of the text, as TeX's groups and modes change it."""

import re
from dataclasses import dataclass, field

from chalkcheck.read.source.macros import Macro
from chalkcheck.read.source.tokens import Token
from chalkcheck.read.source.tree import Reason

_MOST_GROUPS = 255  # as in TeX
# The commands of LaTeX that an author may test for, or provide in case they are missing.
_STANDARD = re.compile(
    r"(var)?(alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|iota|kappa|[lL]ambda|mu|nu|[xX]i|[pP]s?i|rho"
    r"|[sS]igma|tau|[uU]psilon|[pP]hi|chi|[oO]mega)|ell|(arc)?(sin|cos|tan|cot|sec|csc)h?|exp|log|l[ng]|min|max"
    r"|sup|inf|lim(sup|inf)?|det|dim|deg|gcd|ker|arg|Pr|Re|Im|[dt]?(frac|binom)|sqrt|sum|prod|int|infty|partial"
    r"|nabla|[lgn]eq?|cdots?|times|div|pm|to|in|mid|vec|bar|(wide)?(hat|tilde)|[lr](angle|[vV]ert|floor|ceil)"
    r"|math(bb|bf|cal|rm|sf|it|frak)|boldsymbol|operatorname|text(bf|it|rm)?|emph|(sub)*section|paragraph|item"
    r"|label|(eq)?ref|cite|footnote|left|right|begin|end|par|input|newcommand|def|let|documentclass|LaTeX|TeX"
)


@dataclass(frozen=True)
class Doubt:
    """The meaning differs between the branches of a test that could not be made."""

    test: Token
    formulas: bool = False  # it makes a formula in some branch


Meaning = Macro | int | Reason | Doubt  # a number is a counter's, and a reason hides an environment


@dataclass
class Meanings:
    table: dict[str, Meaning] = field(default_factory=dict)
    mode: str = ""  # empty outside formulas, or else it ends in "$", "D" for a display or "T" for text within
    changed: dict[str, None] = field(default_factory=dict)
    _groups: list[tuple[dict[str, Meaning | None], str]] = field(default_factory=list)

    @property
    def in_math(self) -> bool:
        return self.mode[-1:] in ("$", "D")

    def of(self, token: Token) -> Meaning | None:
        return None if token.primitive else self.table.get(token.text)

    def defined(self, name: str) -> bool:
        return name in self.table or bool(_STANDARD.fullmatch(name[1:]))

    def set(self, name: str, meaning: Meaning | None, *, everywhere: bool = False) -> None:
        if everywhere:
            for saved, _ in self._groups:
                saved.pop(name, None)
        elif self._groups:
            self._groups[-1][0].setdefault(name, self.table.get(name))
        self._put(name, meaning)

    def _put(self, name: str, meaning: Meaning | None) -> None:
        self.changed[name] = None
        if meaning is None:
            self.table.pop(name, None)
        else:
            self.table[name] = meaning

    def open(self, mode: str = "") -> None:
        if len(self._groups) < _MOST_GROUPS:
            self._groups.append(({}, self.mode))
            self.mode = (self.mode + mode)[-4:]

    def close(self) -> None:
        if self._groups:
            saved, self.mode = self._groups.pop()
            for name, meaning in saved.items():
                self._put(name, meaning)


def likeness(meaning: Meaning | None) -> object:
    """Equal for meanings that are the same, wherever they were written."""
    if isinstance(meaning, Macro):
        parameters = [(x.opening, x.closing, [t.text for t in x.default or ()]) for x in meaning.parameters]
        return meaning.alias or (meaning.spelled, parameters)
    return meaning
