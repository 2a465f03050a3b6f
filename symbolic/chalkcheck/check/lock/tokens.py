"""A formula without its layout: two formulas that differ only in how they look have the same tokens."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from chalkcheck.check.lock import spellings
from chalkcheck.check.lock.spellings import DECORATIONS, LETTERS, OPERATIONS, RELATIONS, USUAL

GAP, NEW_ROW = r"\quad", r"\\"  # They stay among the tokens, as they may part two formulas.

_TYPED = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?|\\[A-Za-z]+\*?(?=\s*\{)"
    r"|\\[A-Za-z]+|\\.|\.\.\.|:=|=:|<=|>=|(?<![A-Za-z])(?:Var|Cov|Corr)(?![A-Za-z])|\S",
    re.DOTALL,
)
_NAME = re.compile(r"(?:\\[a-z]+\{)*([A-Za-z]|\\[A-Za-z]+)\}*")
_WORD = re.compile(r"\\[A-Za-z]+|[^\W_]+|[-+=<>]")
_MARKUP = spellings.TEXTS | spellings.LOOKS | spellings.GAPS | {r"\it", r"\bf"}
# A reason in the margin is prose. A condition in the margin is not.
_REMARK = re.compile(
    r"(?i)\W*(by|since|because|using|from)\b"
    r"|\s*[(\[](?!\W*(for|if|when|where|unless|not|with|in|as|mod|a\.\s?[se]|almost|w\.p)\b).*[)\]][\s.,]*$"
)
_REFERENCE = re.compile(r"[(\[]|ref\b|(?<![\\A-Za-z])(?!dist|indep|approx|weak|prob)[A-Za-z]{4}")
_UPRIGHT_WORD = re.compile(r"\{\s*\\rm\s+[A-Za-z]+\s*\}")
_BOLD = re.compile(r"\s*\\boldmath\s*\$(.*)\$\s*(\\unboldmath\s*)?")
_GRID = re.compile(r"matrix|cases|array")
_STACKS = (r"\overset", r"\stackrel", r"\underset")


class Token(NamedTuple):
    text: str
    start: int
    end: int


@lru_cache(maxsize=2**14)
def tokens_of(formula: str) -> tuple[Token, ...]:
    return tuple(_with_subscripts_first(_Scanner(formula).tokens()))


@lru_cache(maxsize=2**14)
def symbols_of(formula: str) -> tuple[str, ...]:
    """All that it says, whatever its rows and gaps."""
    found: list[str] = []
    depth = 0
    for text, _, _ in (*tokens_of(formula), Token(GAP, 0, 0)):
        depth += text.startswith(r"\begin") - text.startswith(r"\end")
        if text not in (GAP, NEW_ROW) or depth > 0:
            found.append(text)
        while text in (GAP, NEW_ROW) and found and found[-1] in ".,;":
            found.pop()
    return tuple(found)


def remarks_in(formula: str) -> list[Token]:
    """The formulas in those of its reasons, tags and the like that have no tokens."""
    kept = {each.start for each in tokens_of(formula)} if "$" in formula else set()
    inner = (Token(each[1], *each.span()) for each in re.finditer(r"(?<!\\)\$([^$]+)\$", formula))
    return [each for each in inner if kept.isdisjoint(range(each.start, each.end))]


@lru_cache(maxsize=2**12)
def is_name(symbol: str) -> bool:
    """A letter, with its fonts and accents."""
    found = _NAME.fullmatch(symbol)
    is_decorated = set(re.findall(r"(\\[a-z]+)\{", symbol)) <= DECORATIONS
    return found is not None and is_decorated and (len(found[1]) == 1 or found[1] in LETTERS)


def is_relation(symbol: str) -> bool:
    return symbol in RELATIONS or symbol.startswith((r"\not ", r"\overset{"))


def names_in(*formulas: str) -> set[str]:
    return {token.text for formula in formulas for token in tokens_of(formula) if is_name(token.text)}


def latex_of(symbols: tuple[str, ...]) -> str:
    """A formula that has these symbols."""
    words = []
    for before, symbol in zip(("", *symbols), symbols, strict=False):
        lone_script = before in ("^", "_") and symbol != "{"
        words.append(f"{{{symbol}}}" if lone_script else symbol + " " * symbol[-1].isalpha())
    return "".join(words)


class _Scanner:
    def __init__(self, source: str) -> None:
        self.source = source
        self.typed = [Token(_usual(each[0]), *each.span()) for each in _TYPED.finditer(source)]
        self.partners = _partners(self.typed)
        self.at = 0
        self.done: list[Token] = []
        self.groups: list[
            tuple[int, bool]
        ] = []  # where each open group begins, and whether it is an argument
        self.after_argument = -1  # the position at which a second argument would begin
        self.grids: list[bool] = []  # for each open environment, whether its rows and columns mean something

    def tokens(self) -> list[Token]:
        while self.at < len(self.typed):
            self.at += 1
            self.take(self.typed[self.at - 1])
        return self.done

    def ahead(self) -> str:
        return self.typed[self.at].text if self.at < len(self.typed) else ""

    def argument(self) -> Token:
        """The next one, as it was typed."""
        if not self.ahead():
            return Token("", len(self.source), len(self.source))
        first, last = self.typed[self.at], self.typed[self.partners.get(self.at, self.at)]
        self.at = self.partners.get(self.at, self.at) + 1
        start, end = (first.start, first.end) if first is last else (first.end, last.start)
        return Token(self.source[start:end], start, end)

    def take(self, token: Token) -> None:
        text = token.text
        if text in spellings.LOOKS_WITH_ARGUMENT:
            self.argument()
            self.done += [token._replace(text=GAP)] * (text == r"\hspace" and not any(self.grids))
        elif text in spellings.SIZES:
            self.at += self.ahead() == "."
        elif text in spellings.TEXTS or text in spellings.UPRIGHT:
            self.words(token)
        elif text == r"\xrightarrow":
            self.arrow(token)
        elif text in _STACKS:
            self.stack(token)
        elif text.startswith((r"\begin{", r"\end{")):
            self.environment(token)
        elif text in spellings.GAPS or text == NEW_ROW:
            self.gap(token)
        elif text == "{":
            self.open(token)
        elif text == "}" and self.groups:
            self.close(token)
        elif text not in spellings.LOOKS:
            self.add(token)

    def add(self, token: Token) -> None:
        """Some tokens join the one before."""
        text, last = token.text, self.done[-1].text if self.done else ""
        if last in DECORATIONS and (is_name(text) or text.isdigit()):
            joined = text if text.startswith(r"\mathbf") and last == r"\mathbf" else f"{last}{{{text}}}"
        elif last == r"\not" and text in RELATIONS:
            joined = {"=": r"\ne", r"\in": r"\notin"}.get(text, rf"\not {text}")
        elif (last, text) in (("^", r"\prime"), (":", "=")):
            joined = "'" if last == "^" else ":="
        else:
            self.done.append(token)
            return
        self.add(Token(joined, self.done.pop().start, token.end))

    def gap(self, token: Token) -> None:
        if not any(self.grids):
            self.done.append(token._replace(text=NEW_ROW if token.text == NEW_ROW else GAP))
        elif token.text in ("&", NEW_ROW):
            self.drop(".", ",", ";")
            self.done.append(token)

    def drop(self, *endings: str) -> None:
        while self.done and self.done[-1].text in endings:
            self.done.pop()

    def open(self, token: Token) -> None:
        if self.ahead() == r"\rm" and _UPRIGHT_WORD.match(self.source, token.start):
            self.at -= 1
            self.words(token._replace(text=r"\mathrm"))
            return
        last, second = ([each.text for each in self.done[:-3:-1]] + ["", ""])[:2]
        plain = is_name(last) or last in RELATIONS | OPERATIONS | spellings.OPENING | {GAP, NEW_ROW}
        is_argument = (
            last in ("^", "_", "]")
            or (last.startswith("\\") and not plain)
            or second in (r"\frac", r"\binom")
            or self.after_argument == len(self.done)
        )
        self.groups.append((len(self.done), is_argument))
        self.done.append(token)

    def close(self, token: Token) -> None:
        """Braces stay only where they may say what something applies to."""
        start, is_argument = self.groups.pop()
        size = len(self.done) - start - 1
        if size == 1:
            lone, opening = self.done.pop(), self.done.pop()
            self.add(Token(lone.text, opening.start, token.end))
        elif size < 0 or is_argument or (size and self.ahead() in ("^", "_")) or self.is_a_fraction(start):
            self.done.append(token)
        else:
            del self.done[start]
        if is_argument and start and self.done[start - 1 : start] and self.done[start - 1].text not in "^_":
            self.after_argument = len(self.done)

    def is_a_fraction(self, start: int) -> bool:
        return any(each.text in (r"\over", r"\choose", r"\atop") for each in self.done[start:])

    def words(self, command: Token) -> None:
        at, inside = self.at, self.argument()
        bare = re.sub(r"\\rm\b|\\[,;! ]|[\s~]", "", inside.text)
        end = self.typed[self.at - 1].end
        if bare.isalpha() and (command.text in spellings.UPRIGHT or len(inside.text.split()) == 1):
            word = "\\" + bare if "\\" + bare in spellings.FUNCTIONS else rf"\text{{{bare}}}"
            self.add(Token(bare if len(bare) == 1 else word, command.start, end))
        elif command.text in spellings.UPRIGHT:
            self.at = at  # It is no word, so only the font is passed over.
        elif bold := _BOLD.fullmatch(inside.text):
            self.done.append(command._replace(text=r"\mathbf"))
            for each in tokens_of(bold[1]):
                self.add(Token(each.text, command.start, end))
        elif not _REMARK.match(inside.text):
            self.prose(inside)

    def prose(self, inside: Token) -> None:
        offset = inside.start
        for position, part in enumerate(inside.text.split("$")):
            if position % 2:
                found = [Token(GAP, 0, 0), *tokens_of(part), Token(GAP, len(part), len(part))]
                found = found[1:-1] if any(self.grids) else found
            else:
                words = (each for each in _WORD.finditer(part) if each[0] not in _MARKUP)
                found = [Token(rf"\text{{{each[0]}}}", *each.span()) for each in words]
            self.done += (Token(text, offset + start, offset + end) for text, start, end in found)
            offset += len(part) + 1

    def stack(self, command: Token) -> None:
        """A reason above a sign is prose, but the d of "equal in distribution" is part of the sign."""
        at, note, base = self.at, self.argument(), self.argument()
        sign = USUAL.get(base.text.strip("{} "), base.text.strip("{} "))
        if sign not in RELATIONS | spellings.CONNECTIVES:
            self.at = at
            self.done.append(command)
            return
        plain = re.sub(r"\\(text|math)[a-z]*|\\rm|[\s{}.]", "", note.text)
        if sign == "=" and plain in ("def", r"\triangle", r"\Delta"):
            sign = ":="
        elif plain and not _REFERENCE.search(plain):
            sign = rf"\overset{{{plain}}}{{{sign}}}"
        self.done.append(Token(sign, command.start, self.typed[self.at - 1].end))

    def arrow(self, command: Token) -> None:
        """What stands above and below it is part of the sign."""
        start = self.at
        while self.ahead() and self.typed[start].text == "[" and self.typed[self.at - 1].text != "]":
            self.argument()
        self.argument()
        end = self.typed[self.at - 1].end
        note = "".join(
            each.text for each in self.typed[start : self.at] if each.text not in _MARKUP | {"{", "}"}
        )
        self.done.append(Token(rf"\overset{{{note}}}{{\to}}", command.start, end))

    def environment(self, token: Token) -> None:
        side, name = token.text.rstrip("*}").split("{", 1)
        name = re.sub("^[pb](?=matrix)", "p", re.sub("^d(?=cases)", "", name))
        if side == r"\begin":
            is_grid = bool(_GRID.search(name)) and "eqn" not in name and (name != "array" or bool(self.done))
            self.grids.append(is_grid)
            if name in ("array", "alignat", "alignedat"):
                self.argument()
        else:
            is_grid = bool(self.grids) and self.grids.pop()
            self.drop(*((".", ",", ";", "&", NEW_ROW) if is_grid else ()))
        if is_grid:
            self.done.append(token._replace(text=f"{side}{{{name}}}"))


@lru_cache(maxsize=2**12)
def _usual(typed: str) -> str:
    if typed.startswith(NEW_ROW):
        return NEW_ROW
    if typed.startswith("\\") and len(typed) > 2:
        starred = typed.removesuffix("*")
        is_known = starred in spellings.LOOKS_WITH_ARGUMENT | spellings.UPRIGHT
        typed = "".join((starred if is_known else typed).split())
    if typed not in USUAL and len(typed) == 1 and (name := unicodedata.name(typed, "")).startswith("GREEK"):
        letter = name.split()[-1].replace("LAMDA", "LAMBDA")
        command = "\\" + (letter.title() if "CAPITAL" in name else letter.lower())
        return command if command in LETTERS and len(name.split()) == 4 else typed
    return USUAL.get(typed, typed)


def _partners(tokens: list[Token]) -> dict[int, int]:
    """The position of the brace that closes each opening one."""
    partners, opened = {}, []
    for position, token in enumerate(tokens):
        if token.text == "{":
            opened.append(position)
        elif token.text == "}" and opened:
            partners[opened.pop()] = position
    return partners


def _with_subscripts_first(tokens: list[Token]) -> list[Token]:
    partners = _partners(tokens)
    for start in reversed(range(len(tokens))):  # Inner scripts come later, and keep their length.
        if tokens[start].text == "^":
            middle = partners.get(start + 1, start + 1) + 1
            if middle < len(tokens) and tokens[middle].text == "_":
                end = partners.get(middle + 1, middle + 1) + 1
                tokens[start:end] = tokens[middle:end] + tokens[start:middle]
    return tokens
