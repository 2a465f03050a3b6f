"""The list of the rules. A rule is a file: its name is the file's, and its page is the file's docstring."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Literal

from chalkcheck.messages import InputError

Family = Literal["form", "reasoning"]
FAMILIES: tuple[Family, ...] = ("form", "reasoning")


@cache
def names(family: Family) -> tuple[str, ...]:
    """No rule is imported for this."""
    modules = iter_modules([str(Path(__file__).with_name(family))])
    return tuple(sorted(module.name.replace("_", "-") for module in modules))


@cache
def rules(family: Family) -> dict[str, ModuleType]:
    """By name, in the order in which they are tried: by their `RANK`, which is 0 unless they set it."""
    found = {
        name: import_module(f"{__package__}.{family}.{name.replace('-', '_')}") for name in names(family)
    }
    return dict(sorted(found.items(), key=lambda rule: getattr(rule[1], "RANK", 0)))


def require_known(named: Iterable[str], file: str = "", line: int = 0) -> None:
    known = [name for family in FAMILIES for name in names(family)]
    for name in (name for name in named if name not in known):
        close = get_close_matches(name, known, n=1)
        advice = f"did you mean '{close[0]}'?" if close else f"the rules are {', '.join(sorted(known))}"
        raise InputError(f"unknown rule '{name}'; {advice}", file, line)
