"""A project's settings: chalkcheck.toml in the working folder, or [tool.chalkcheck] in pyproject.toml."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from chalkcheck.messages import InputError
from chalkcheck.rules.catalogue import require_known

SETTINGS_FILES = ("chalkcheck.toml", "pyproject.toml")
LONGEST_TIMEOUT = 86_400


@dataclass(frozen=True)
class Settings:
    paths: tuple[str, ...] = ()  # what to check when the command names nothing
    exclude: tuple[str, ...] = ()  # patterns for what to leave out of a folder
    preamble: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()  # the rules that are turned off
    strict: bool = False
    cache: bool = True
    jobs: int = 0  # 0 for every core
    timeout: float = 30  # the seconds of processor time that a step may take
    afresh: bool = False  # the cache is filled, but not believed; this is no key of the settings file

    def __post_init__(self) -> None:
        for key, (wanted, accepts) in _KEYS.items():
            if not accepts(getattr(self, key)):
                raise InputError(f"{key} must be {wanted}")
        if self.ignore:
            require_known(self.ignore)


def _is_strings(value: Any) -> bool:
    return isinstance(value, tuple) and all(isinstance(each, str) for each in value)


_KEYS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(("paths", "exclude", "preamble"), ('a list of strings, such as ["notes"]', _is_strings)),
    "ignore": ('a list of rules, such as ["stray-symbol"]', _is_strings),
    **dict.fromkeys(("strict", "cache"), ("true or false", lambda value: type(value) is bool)),
    "jobs": ("a whole number, 0 or more", lambda value: type(value) is int and value >= 0),
    "timeout": (
        f"a number of seconds, above 0 and at most {LONGEST_TIMEOUT}",
        lambda value: type(value) in (int, float) and 0 < value <= LONGEST_TIMEOUT,
    ),
}


def load_settings() -> Settings:
    own, shared = SETTINGS_FILES
    if Path(own).exists():
        return _settings_from(_read(own), own)
    tools = _read(shared).get("tool") if Path(shared).exists() else None
    if not isinstance(tools, dict):
        return Settings()
    if "chalkcheck" not in tools and (close := get_close_matches("chalkcheck", tools, n=1, cutoff=0.8)):
        raise InputError(f"unknown table [tool.{close[0]}]; did you mean [tool.chalkcheck]?", shared)
    return _settings_from(tools.get("chalkcheck", {}), shared)


def _read(file: str) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(file).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the settings: {error}", file) from None


def _settings_from(table: Any, file: str) -> Settings:
    if not isinstance(table, dict):
        raise InputError("tool.chalkcheck must be a table", file)
    for key in table:
        if key not in _KEYS:
            close = get_close_matches(key.lower(), _KEYS, n=1)
            advice = f"did you mean '{close[0]}'?" if close else f"the settings are {', '.join(_KEYS)}"
            raise InputError(f"unknown setting '{key}'; {advice}", file)
    values: dict[str, Any] = {key: tuple(each) if type(each) is list else each for key, each in table.items()}
    try:
        return Settings(**values)
    except InputError as error:
        raise InputError(error.message.text, file) from None
