"""All the notions. Each file of `defined/` names its own in `NOTIONS`."""

from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from pkgutil import iter_modules

from chalkcheck.notions import defined
from chalkcheck.notions.notion import Notion
from chalkcheck.terms import Term

NOTIONS: tuple[Notion, ...] = tuple(
    notion
    for module in iter_modules(defined.__path__)
    for notion in import_module(f"{defined.__name__}.{module.name}").NOTIONS
)
WORDED: dict[str, tuple[Notion, Callable[..., Term]]] = {
    wording: (notion, say) for notion in NOTIONS for wording, say in notion.wordings.items()
}
FUNCTIONS = {each.name: each for each in NOTIONS if each.in_sympy}  # such as cot, of one number
IN_SYMPY = {each.in_sympy: each for each in FUNCTIONS.values()}
_BY_A_TEST = [each for each in NOTIONS if each.is_in]


def spelled(name: str) -> list[Notion]:
    return [each for each in NOTIONS if name in each.spellings]


@lru_cache(maxsize=4096)
def notion_of(symbol: Term) -> Notion | None:
    return next((each for each in NOTIONS if each.has(symbol)), None)


def notions_in(*terms: Term) -> list[Notion]:
    found = {notion_of(symbol) for term in terms for symbol in term.free}
    found |= {each for each in _BY_A_TEST if each.is_in and any(map(each.is_in, terms))}
    return [each for each in NOTIONS if each in found] if found - {None} else []
