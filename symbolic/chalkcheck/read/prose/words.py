"""From paragraphs to sentences of words, formulas and references."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from chalkcheck.read.prose.formulas import Formula, of_text
from chalkcheck.read.prose.tables import Meaning, Table
from chalkcheck.read.source.tree import Comment, Inline, Math, Paragraph, Ref, Text, Tombstone
from chalkcheck.remarks import Place

Token = str | Formula | Ref

MOST_TOKENS = 400  # after which a sentence is taken to have ended

_WORD = re.compile(r"-?[^\W\d_]+(?:[-'’][^\W\d_]+|\.[^\W\d_]\b)*|\d+(?:\.\d+)*|[^\s$§]")
_IN_A_REMARK = re.compile(rf"\\?\w*ref\s*\{{(?P<labels>[^}}]*)\}}|\$(?P<formula>.+?)\$|{_WORD.pattern}")
_SHORT = re.compile(
    r"(?i)\w|cf|eqs?|eqn|vs|fig|thm|lem|prop|def|sec|ch|prob|ineq|al|wrt|wlog|st|ie|eg|\w(\.\w)+"
)
_MAY_END = re.compile(r"(?i)a\.[se]|i\.i\.d|iid|r\.v|etc|resp")
_A_LAW = re.compile(  # as in "i.i.d. Gaussian"
    r"(Sub-?)?[Gg]aussian|Normal\b|Standard|Bernoulli|Rademacher|Poisson|Binomial|Geometric|Exponential\b"
    r"|Uniform\b|Gamma|Beta|Cauchy\b|Laplace\b|Pareto|Gumbel|(Exp|Expo|Unif|Bern?|Bin|Binom|Pois?|Geom?)$"
)


@dataclass
class Words:
    """A sentence before it is parsed."""

    place: Place
    opens_paragraph: bool
    tokens: list[Token] = field(default_factory=list)

    @cached_property
    def spelled(self) -> list[str]:
        """The tokens as the tables spell them: in lower case, with $ for a formula and § for a reference."""
        return [
            each.lower().replace("’", "'") if isinstance(each, str) else "§" if isinstance(each, Ref) else "$"
            for each in self.tokens
        ]

    @cached_property
    def text(self) -> str:
        return " ".join(self.spelled)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each token starts in `text`."""
        return [0, *accumulate(len(each) + 1 for each in self.spelled)]

    def __len__(self) -> int:
        return len(self.tokens)

    def _match(self, phrase: re.Pattern[str], start: int, end: int | None) -> re.Match[str] | None:
        if not 0 <= start < len(self):
            return None
        return phrase.match(self.text, self.offsets[start], self.offsets[-1 if end is None else end] - 1)

    def at(self, phrase: re.Pattern[str], start: int, end: int | None = None) -> int:
        """The position after the phrase, if it starts at that token, and otherwise 0."""
        found = self._match(phrase, start, end)
        return start + len(found[0].split()) if found and found[0] else 0

    def look_up(
        self, table: Table[Meaning], start: int, end: int | None = None
    ) -> tuple[Meaning, int] | None:
        """The meaning of the phrase that starts at that token, and the position after it."""
        found = self._match(table.pattern, start, end)
        return (table.meaning(found), start + len(found[0].split())) if found else None

    def are(self, phrase: re.Pattern[str], start: int, end: int) -> bool:
        """Are the words from `start` to `end` that phrase and no more?"""
        return phrase.fullmatch(" ".join(self.spelled[start:end])) is not None

    def have(self, phrase: re.Pattern[str], start: int = 0, end: int | None = None) -> str:
        """The first of these words that make that phrase."""
        found = phrase.search(" ".join(self.spelled[start:end]))
        return found[0] if found else ""

    def formulas(self, start: int = 0, end: int | None = None) -> tuple[Formula, ...]:
        return tuple(each for each in self.tokens[start:end] if isinstance(each, Formula))

    def within(self, found: re.Match[str], group: str = "what") -> tuple[Formula, ...]:
        """The formulas in a group of a match in `text`."""
        first, last = (self.text.count("$", 0, end) for end in found.span(group))
        return self.formulas()[first:last]

    def quoted(self, start: int = 0, end: int | None = None) -> str:
        """As it reads, with its formulas between $ signs."""
        said = (
            each if isinstance(each, str) else "(…)" if isinstance(each, Ref) else f"${each.bare}$"
            for each in self.tokens[start:end]
        )
        return re.sub(r" (?=[-,.;:)?])|(?<=\() ", "", " ".join(" ".join(said).split()))


def sentences(paragraphs: Iterable[Paragraph]) -> list[Words | Comment | Tombstone]:
    """A sentence runs on over the empty lines that Markdown wants around a display."""
    splitter = _Splitter()
    for paragraph in paragraphs:
        splitter.new_paragraph(apart=paragraph.apart)
        for inline in paragraph.inlines:
            splitter.take(inline)
        splitter.new_paragraph(apart=paragraph.apart)
    return splitter.finish()


def heading(inlines: Sequence[Inline], place: Place) -> Words:
    """All of a title, as one sentence."""
    found = sentences([Paragraph(tuple(inlines), place)])
    return Words(place, True, [token for each in found if isinstance(each, Words) for token in each.tokens])


def remark(text: str, place: Place) -> Words:
    tokens: list[Token] = []
    for match in _IN_A_REMARK.finditer(text):
        if match["labels"] is not None:
            tokens.append(Ref(tuple(map(str.strip, match["labels"].split(","))), place))
        else:
            tokens.append(match[0] if match["formula"] is None else of_text(match["formula"], place))
    return Words(place, False, tokens)


class _Splitter:
    def __init__(self) -> None:
        self.done: list[Words | Comment | Tombstone] = []
        self.open: Words | None = None
        self.broken = True  # an empty line has come since the last token
        self.abbreviated = False  # a full stop has come that may also end the sentence

    def finish(self) -> list[Words | Comment | Tombstone]:
        if self.open is not None:
            self.done.append(self.open)
        self.open, self.abbreviated = None, False
        return self.done

    def new_paragraph(self, *, apart: bool) -> None:
        self.broken = True
        if apart:
            self.finish()

    @property
    def last(self) -> Token:
        return self.open.tokens[-1] if self.open is not None else ""

    def take(self, inline: Inline) -> None:
        match inline:
            case Text():
                for word, offset in _words(inline.text):
                    if not self.goes_on(word):
                        self.begin(inline.locate(offset))
                    self.say(word)
            case Math() if inline.text.strip():
                self.formula(inline)
            case Ref():
                if self.open is None or self.broken:
                    self.begin(inline.place)
                self.say(inline)
            case Comment():
                if self.broken or (
                    self.open is not None and any(each.displayed for each in self.open.formulas())
                ):
                    self.finish()
                self.done.append(inline)
            case Tombstone():
                self.finish().append(inline)

    def goes_on(self, word: str) -> bool:
        if self.open is None or len(self.open.tokens) > MOST_TOKENS:
            return False
        formula = next((each for each in self.open.tokens[:-3:-1] if isinstance(each, Formula)), None)
        if self.broken:
            return formula is not None and word[0].islower()
        after_display = formula is self.last and formula is not None and formula.displayed
        may_end = after_display or (self.abbreviated and not _A_LAW.match(word))
        return not (len(word) > 1 and word.istitle() and may_end)

    def begin(self, place: Place) -> None:
        self.finish()
        self.open = Words(place, opens_paragraph=self.broken)

    def formula(self, math: Math) -> None:
        if (
            self.open is not None
            and isinstance(before := self.last, Formula)
            and before.is_continued_by(math)
        ):
            self.open.tokens.pop()
            formula = Formula((*before.parts, math))
        else:
            formula = Formula((math,))
            if (
                self.open is None
                or len(self.open.tokens) > MOST_TOKENS
                or (self.broken and not math.displayed)
            ):
                self.begin(math.place)
        self.say(formula)
        if formula.stop:
            self.say(formula.stop)

    def say(self, token: Token) -> None:
        assert self.open is not None
        before = self.last if self.open.tokens else ""
        word = before if isinstance(before, str) else ""
        self.broken = False
        self.abbreviated = token == "." and bool(_MAY_END.fullmatch(word))
        if token == "." and (self.abbreviated or (_SHORT.fullmatch(word) and not word.isdigit())):
            return
        if token != before or token not in (",", ";"):
            self.open.tokens.append(token)
        if token in (".", "?", "!"):
            self.finish()


def _words(text: str) -> Iterator[tuple[str, int]]:
    return ((match[0], match.start()) for match in _WORD.finditer(text))
