"""Characters to tokens, and prose to phrases."""

import re
from typing import NamedTuple

from chalkcheck.read.formula.tex.spellings import PHRASES, SYNONYMS, TEXTS
from chalkcheck.read.formula.tex.unicode import spelled_out


class Token(NamedTuple):
    text: str
    start: int
    end: int


_TOKEN = re.compile(
    r"(?P<blank>[\s\u200b\ufeff]+|%[^\n]*|\\ensuremath\b|\\displaybreak\s*\[\d\]|\\l?eqno\s*\([^()]*\)"
    r"|\\math(?:close|inner|ord)\s*\\bgroup\b|\\aftergroup\s*\\egroup\b"  # which only mend the space at \left
    r"|\\(?:m?kern|[hm]skip)\s*-?[\d.]+\s*(?:mu|pt|em|ex|cm|mm))"
    r"|(?P<name>\\math(?:bb|bf)\s*\{?[VCP]\}?\s*(?:\\(?:text|mathrm|operatorname)\s*\{(?:ar|ov|r)\}|(?:ar|ov)\b))"
    r"|(?P<doubled>\{\s*\\rm\s+I(?:\\!\s*)+[ENPR]\s*\}|\\mathrm\s*\{I(?:\\!\s*)+[ENPR]\}|I(?:\\!\s*)+[ENPR])"
    r"|\\lim\s*(?:\\,\s*)?\\(?:sup|inf)(?=\s*_\s*\{[^{}]*\\(?:to|rightarrow)\b)"
    r"|\\mid(?:\s|\\!)*\\mid\b|\\[A-Za-z]+|\\.|\.\.\.+|\. \. \.|::?=|=:|<=|>=|<<|>>|==|(?<=\s)!=|.",
    re.DOTALL,
)
_NAMES = {"V": "Var", "C": "Cov", "P": "Pr"}  # as in \mathbb{V}\text{ar}
_RESPELLED = {"!=": r"\ne", "::=": ":=", ". . .": r"\dots", "<<": r"\ll", ">>": r"\gg", "==": "="}


def tokens(source: str) -> list[Token]:
    found: list[Token] = []
    raised = ""  # the kind of Unicode script that the last character was, as x²³ is one exponent
    for match in _TOKEN.finditer(source):
        text = r"\dots" if match[0].startswith("...") else _RESPELLED.get(match[0], match[0])
        text = _NAMES[re.sub("[^VCP]", "", text)] if match["name"] else text
        text = r"\lim" + text[-3:] if text.startswith(r"\lim") and text.count("\\") > 1 else text
        text = r"\|" if text.count(r"\mid") == 2 else text
        pieces = [] if match["blank"] else spelled_out(text) if len(text) == 1 else [text]
        pieces = [r"\mathbb", re.sub("[^ENPR]", "", text)] if match["doubled"] else pieces  # as in I\!R
        mark = pieces[0] if len(pieces) == 2 and pieces[0] in "^_" else ""
        if mark and mark == raised:
            found.pop()
            pieces = [pieces[1], "}"]
        elif mark:
            pieces = [mark, "{", pieces[1], "}"]
        raised = mark
        found += (Token(SYNONYMS.get(piece, piece), match.start(), match.end()) for piece in pieces)
    return _with_bare_scripts(found)


def _with_bare_scripts(found: list[Token]) -> list[Token]:
    """Macros for a transpose are often `{^T}` or `^{^T}`, which look just like `^T`."""
    idle: set[int] = set()
    opened: list[int] = []
    for position, token in enumerate(found):
        if token.text == "{":
            opened.append(position)
        elif token.text == "}" and opened and found[(start := opened.pop()) + 1].text in ("^", "_"):
            before = found[start - 1].text if start else ""
            if before not in TEXTS:
                idle |= {start, position, *([start - 1] if before == found[start + 1].text else [])}
    return [token for position, token in enumerate(found) if position not in idle]


_PHRASE = re.compile(
    "|".join(rf"(?<![\w.-])({pattern})(?![\w-])" for pattern in PHRASES.values()) + "|([,;:&])", re.IGNORECASE
)


def plain_text(source: str) -> str:
    """Prose without its markup, safe to set again inside \\text."""
    return re.sub(r"\s+", " ", re.sub(r"\\[A-Za-z]+|\\.|[{}~$%#^_\\]", " ", source))


def phrases(prose: str) -> list[str]:
    """The prose cut at its punctuation and logical phrases, each of which is given its usual wording."""
    wordings, found, position = list(PHRASES), [], 0
    for match in _PHRASE.finditer(prose):
        assert match.lastindex is not None
        wording = wordings[match.lastindex - 1] if match.lastindex <= len(wordings) else match[0]
        found += [prose[position : match.start()], "and" if wording == "&" else wording]
        position = match.end()
    return [each.strip() for each in (*found, prose[position:]) if each.strip()]
