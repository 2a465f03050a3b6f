"""Locks of the first format, which held steps alone, each as the reader of that release had cut it out."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from chalkcheck.check.lock.pieces import Piece, Symbols, pieces_of
from chalkcheck.check.lock.spellings import BINDERS, CONNECTIVES, FUNCTIONS, OPERATIONS
from chalkcheck.check.lock.tokens import GAP, NEW_ROW, is_name, is_relation, symbols_of, tokens_of
from chalkcheck.check.sources import is_script
from chalkcheck.steps import ESTABLISHED, Verdict

# Of a sign such as \overset{(a)}{\le}, it kept only the first command.
_TRUNCATED_SIGN = re.compile(
    r"(?<= )(\\(overset|underset|stackrel|xrightarrow|not|mathrel|mathbin|textcolor|color"
    r"|ensuremath|boldsymbol)|\{)(?= )"
)
_SOME_SIGN = r"\overset{?}{=}"
_EXACT = ("=", "<", ">", r"\le", r"\ge", r"\ne")
_ENDS = frozenset(",;:.{}") | CONNECTIVES | {"", r"\forall"}


def migrated(file: str, step: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The entries of the present format that stand for one of its steps."""
    claim, document = step["claim"], step.get("document", file)
    text = claim if is_script(document) else _with_a_sign(step.get("written", claim))
    formula = {
        "formula": text,
        "typed": "",
        "displayed": True,
        "label": step.get("label", ""),
        "document": document,
    }
    dropped = ("label", "document", "premises", "grounds")
    return [
        formula,
        {key: value for key, value in step.items() if key not in dropped} | {"shape": step["shape"]},
    ]


def _with_a_sign(written: str) -> str:
    if any(piece.sign.symbols for piece in pieces_of(_TRUNCATED_SIGN.sub("", written))):
        return written
    return _TRUNCATED_SIGN.sub(lambda _: _SOME_SIGN, written, count=1)


def is_still_in(old: Piece, new: Piece) -> bool:
    """Is the old link in the formula of the new piece, though it was cut out or expanded in another way?"""
    before = old.formula.steps[0]
    if any(before.claim == step.claim or before.written == step.written for step in new.steps):
        return True
    if is_script(old.formula.document):
        return False
    if _SOME_SIGN in old.text and before.verdict in ESTABLISHED and new.steps:
        was, now = _signs(before.claim), _signs(new.steps[0].claim)
        if was and now and was != now:
            return False
    texts = (new.formula.text, new.formula.typed)
    return any(_stands_in(old, text, new.goes_on) for text in texts) or _is_spelled_in(old, new)


def _signs(claim: str) -> list[Symbols]:
    return [piece.sign.symbols for piece in pieces_of(claim) if piece.sign.text in _EXACT]


def _stands_in(old: Piece, text: str, goes_on: bool) -> bool:
    """Each side is there beside the sign, with nothing joined to its other end."""
    tokens = [each.text for each in tokens_of(text)]
    symbols = ["", *(each for each in tokens if each not in (GAP, NEW_ROW)), ""]
    counts = accumulate(each not in (GAP, NEW_ROW) for each in tokens)
    pauses = {count + 1 for count, each in zip(counts, tokens, strict=True) if each in (GAP, NEW_ROW)}
    left, right = (
        [each for each in side.symbols if each not in (GAP, NEW_ROW)] for side in (old.left, old.right)
    )

    def is_a_break(at: int, beyond: str) -> bool:
        parted = at in pauses and OPERATIONS.isdisjoint(symbols[at - 1 : at + 1])
        return parted or beyond in _ENDS or is_relation(beyond) or _is_a_word(beyond)

    def starts(side: list[str]) -> list[int]:
        return [
            at
            for at in range(1, len(symbols))
            if symbols[at] == side[0] and symbols[at : at + len(side)] == side
        ]

    def is_its_sign(symbol: str) -> bool:
        return (symbol,) == old.sign.symbols or (_SOME_SIGN in old.text and is_relation(symbol))

    if not (left and right):
        return not (left or right) or bool(starts(left or right))
    begins = any(
        is_a_break(at, symbols[at - 1]) and is_its_sign(symbols[at + len(left)]) for at in starts(left)
    )
    ends = any(
        is_its_sign(symbols[at - 1]) and is_a_break(at + len(right), symbols[at + len(right)])
        for at in starts(right)
    )
    return ends and (begins or (goes_on and is_its_sign(symbols[1])))


def _is_a_word(symbol: str) -> bool:
    return symbol.startswith(r"\text{")


def _is_spelled_in(old: Piece, new: Piece) -> bool:
    """Are its symbols there in order? No more can be asked of a link that has a macro that was not known.

    Nor of one that was cut out in the middle of a group, as happened at the end of an \\underbrace.
    """
    present = symbols_of(new.formula.text)
    unknown = {each for each in old.symbols if each[0] == "\\" and not _is_known(each)} - set(present)
    is_torn = _is_torn(old.formula.steps[0].written)
    if not is_torn and not (unknown and old.formula.steps[0].verdict is Verdict.UNREAD):
        return False
    sign = () if _SOME_SIGN in old.text else old.sign.symbols
    wanted = (*old.left.symbols * (not new.goes_on), *sign, *old.right.symbols)
    rest = iter(present)
    return all(each in rest for each in wanted if each not in unknown and each not in "{}")


def _is_torn(text: str) -> bool:
    depths = [0, *accumulate((each == "{") - (each == "}") for each in re.sub(r"\\.", "", text))]
    return min(depths) < 0 or depths[-1] > 0


def _is_known(command: str) -> bool:
    return is_name(command) or is_relation(command) or command in OPERATIONS | BINDERS | FUNCTIONS
