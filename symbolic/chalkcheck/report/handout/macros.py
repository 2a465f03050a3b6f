"""The macros of a lecturer's preamble that prose may use: those that are made of known commands."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from chalkcheck.report.handout.screening import objection, tokens_of
from chalkcheck.report.handout.vocabulary import COMMANDS, IN_MACROS

_ALLOWED = re.compile(r"%+ *handout: *allow\b(.*)")
_COMMENT = re.compile(r"(\\.)|%.*")
_INPUT = re.compile(
    r"\\(input|usepackage|RequirePackage|documentclass)\b\s*(?:\[[^\]]*\]\s*)?(?:\{([^{}]*)\}|([\w./-]+))"
)
_SUFFIXES = {"input": ".tex", "documentclass": ".cls"}
_DEFINER = re.compile(
    r"\\(?:[egx]?def|let|(?:new|renew|provide)command|newrobustcmd|[A-Za-z]+DocumentCommand"
    r"|Declare(?:RobustCommand|Math(?:Operator|Symbol|Alphabet|Accent)|PairedDelimiter(?:X|XPP)?))"
)


def macros_of(preamble: str, folders: Sequence[Path]) -> set[str]:
    """With those of the files that it loads from `folders`, and those after `% handout: allow`."""
    texts = _with_inputs(preamble, folders)
    macros = {
        name for text in texts for line in _ALLOWED.findall(text) for name in re.findall(r"\\\w+", line)
    }
    bodies: dict[str, list[Sequence[str]]] = {}
    for name, body in (each for text in texts for each in _definitions(text)):
        bodies.setdefault(name, []).append(body)
    while True:
        known = COMMANDS | IN_MACROS | macros
        found = {
            name for name in bodies.keys() - macros if not any(objection(x, known) for x in bodies[name])
        }
        if not found:
            return macros
        macros |= found


def _with_inputs(preamble: str, folders: Sequence[Path]) -> list[str]:
    texts, seen = [preamble], set[Path]()
    for text in texts:
        for command, names, bare in _INPUT.findall(_COMMENT.sub(r"\1", text)):
            for name in map(str.strip, (names or bare).split(",")):
                endings = (_SUFFIXES.get(command, ".sty"), "")
                files = (folder / (name + ending) for folder in folders for ending in endings)
                if (file := next(filter(Path.is_file, files), None)) and file not in seen:
                    seen.add(file)
                    texts.append(file.read_text(encoding="utf-8-sig", errors="replace"))
    return texts


def _definitions(text: str) -> Iterator[tuple[str, Sequence[str]]]:
    """Each name, with the tokens of its parameters and its body."""
    tokens = [token for token in tokens_of(_COMMENT.sub(r"\1", text)) if not token.isspace()]
    for at, definer in enumerate(tokens):
        if _DEFINER.fullmatch(definer):
            start = at + 1 + (tokens[at + 1 : at + 2] == ["*"])
            braced = tokens[start : start + 1] == ["{"]
            for name in tokens[start + braced : start + braced + 1]:
                yield name, _body(tokens, start + 1 + 2 * braced, delimited=definer.endswith("def"))


def _body(tokens: Sequence[str], start: int, *, delimited: bool) -> Sequence[str]:
    r"""Up to the last of a row of groups. But `\let\a=\b` and `\newcommand\a\b` have a single token."""
    first = start + (tokens[start : start + 1] == ["="])
    if not delimited and tokens[first : first + 1] not in (["{"], ["["]):
        return tokens[first : first + 1]
    depth = 0
    for end in range(start + 1, len(tokens)):
        depth += (tokens[end - 1] == "{") - (tokens[end - 1] == "}")
        if tokens[end - 1] == "}" and depth <= 0 and tokens[end] not in ("{", "[", "]"):
            return tokens[start:end]
    return tokens[start:]
