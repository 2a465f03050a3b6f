"""How alike two formulas look, from 0 to 1."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S")
_LETTER = re.compile(
    r"(?i)\\(var)?(alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|rho|sigma|tau"
    r"|upsilon|phi|chi|psi|omega|ell)(?![a-z])|(?<![\\a-z])[a-z](?![a-z])"
)
_LAYOUT = frozenset({*"{}()[]^_&", r"\left", r"\right", r"\,", r"\;", r"\!", r"\\", r"\quad", r"\cdot"})
_RELATIONS = frozenset({"=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq"})


@lru_cache(maxsize=4096)
def symbols_of(formula: str) -> tuple[str, ...]:
    return tuple(token for token in _TOKEN.findall(formula) if token not in _LAYOUT)


def likeness(one: str, other: str, at_least: float = 0) -> float:
    """The share of their symbols that they have in common, in order. It may be 0 if below `at_least`."""
    if not (one and other):
        return 0
    matcher = SequenceMatcher(None, symbols_of(one), symbols_of(other), autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= at_least else 0


def is_renaming(one: str, other: str) -> bool:
    """They differ in nothing but their letters, and each letter always gives way to the same one."""
    old, new = symbols_of(one), symbols_of(other)
    pairs = set(zip(old, new, strict=False))
    return (
        len(old) == len(new)
        and len(pairs) == len(set(old)) == len(set(new))
        and all(_LETTER.fullmatch(a) and _LETTER.fullmatch(b) for a, b in pairs if a != b)
        and _LETTER.sub("", one).replace(" ", "") == _LETTER.sub("", other).replace(" ", "")
    )


def containment(part: str, whole: str) -> float:
    """The share of the symbols of `part` that are in `whole`, in runs of two or more."""
    blocks = SequenceMatcher(None, symbols_of(part), symbols_of(whole), autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1) / max(len(symbols_of(part)), 1)


@lru_cache(maxsize=4096)
def sides(claim: str) -> tuple[str, str]:
    """What stands before and after the first relation sign outside all brackets."""
    depth = 0
    for token in _TOKEN.finditer(claim):
        depth += (token[0] in ("{", "(", "[", r"\{")) - (token[0] in ("}", ")", "]", r"\}"))
        if depth == 0 and token[0] in _RELATIONS:
            return claim[: token.start()].strip(), claim[token.end() :].strip()
    return claim, claim
