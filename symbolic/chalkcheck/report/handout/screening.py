"""Which of an author's formulas may reach TeX: those that are made of known commands alone."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from chalkcheck.report.handout.vocabulary import COMMANDS, ENVIRONMENTS

_TOKEN = re.compile(r"\\(?:begin|end) *\{[A-Za-z*]*\}|\\[A-Za-z]+|\\.|\^\^|.", re.DOTALL)


@dataclass
class Screen:
    commands: frozenset[str] = COMMANDS
    refused: dict[str, str] = field(default_factory=dict)  # each formula that was set as text, and why


_SCREEN: ContextVar[Screen] = ContextVar("screen")


@contextmanager
def screening(macros: Collection[str] = ()) -> Iterator[Screen]:
    """Inside it, prose may use these macros too, and the formulas that are refused are noted."""
    screen = Screen(COMMANDS.union(macros))
    outer = _SCREEN.set(screen)
    try:
        yield screen
    finally:
        _SCREEN.reset(outer)


def admits(formula: str) -> bool:
    screen = _SCREEN.get(Screen())
    if reason := objection(tokens_of(formula), screen.commands):
        screen.refused[formula] = reason
    return not reason


def tokens_of(latex: str) -> list[str]:
    r"""As TeX cuts it, but that \begin and \end keep the name of their environment."""
    return _TOKEN.findall(latex)


def environment_of(token: str) -> str:
    return token.partition("{")[2][:-1] if token.startswith((r"\begin", r"\end")) else ""


def objection(tokens: Sequence[str], commands: Collection[str] = COMMANDS) -> str:
    """Why this may do more than set mathematics. It is empty if it cannot."""
    groups: list[str] = []  # the environments that are open, with "" for a brace
    for token in tokens:
        name = environment_of(token)
        if token == "^^":
            return "^^ can spell any command"
        if name not in ENVIRONMENTS and token.startswith("\\") and token not in commands:
            return f"{token} is not a known mathematical command, nor allowed by the preamble"
        if token == r"\\" and not groups:
            return r"\\ stands outside a matrix"
        if token == "{" or (name and token.startswith(r"\begin")):
            groups.append(name)
        elif (token == "}" or name) and (not groups or groups.pop() != name):
            return f"{token} closes nothing"
    return f"{groups[-1] or 'a brace'} is never closed" if groups else ""
