"""The page of the docs that lists the rules. `python -m chalkcheck.rules.manual` prints it."""

from collections.abc import Iterator

from chalkcheck.rules.catalogue import FAMILIES, rules

_OPENING = r"""# Rules

Every alarm names the rule that raised it. This page lists the rules, each with a formula that it flags.

```latex title="notes.tex"
\[ S = \sum_{i=1}^n x_j^2 \]
```

```console
$ chalkcheck check notes.tex
notes.tex:1: suspect: $\sum_{i=1}^n$ never uses $i$, and $j$ is free in it. It may be meant to run over $j$.
  fix:            replace `i` with `j` at line 1, column 14
  rule:           unused-binder
```

A fix is a suggestion, and is never applied. There is none where a macro typed the part that is wrong.

## Turning a rule off

| Where | How |
|---|---|
| For the next formula | `% check: ignore stray-symbol, wrong-count` |
| The same in Markdown | `<!-- check: ignore stray-symbol -->` |
| For the project | `ignore = ["stray-symbol"]` in the [settings](settings.md) |
| For an alarm that you have seen | `chalkcheck lock` [holds it](lock.md) |

The next formula is the first that is displayed, has a step, or would get that alarm.
An unknown rule is an error.
[Notes](notes.md#alarms) says when a rule is not believed.
[Figures](figures.md#how-often-the-rules-are-right) says how often the rules are right.

This page is written from the rules' own files: `python -m chalkcheck.rules.manual > docs/rules.md`.
"""
_INTRODUCTIONS = {
    "form": "These look at every formula, definitions and theorems included, and need no solver.",
    "reasoning": "These look at a step that was not proved. The first that finds a slip reports it.",
}


def manual() -> str:
    return "\n\n".join(part.strip() for part in _parts()) + "\n"


def _parts() -> Iterator[str]:
    yield _OPENING
    for family in FAMILIES:
        pages = {name: rule.__doc__ or "" for name, rule in sorted(rules(family).items())}
        rows = (f"| [`{name}`](#{name}) | {page.splitlines()[0]} |" for name, page in pages.items())
        yield from (f"## Rules of {family}", _INTRODUCTIONS[family])
        yield "\n".join(["| Rule | What it finds |", "|---|---|", *rows])
        yield from (f"### {name}\n\n{page}" for name, page in pages.items())


if __name__ == "__main__":
    print(manual(), end="")
