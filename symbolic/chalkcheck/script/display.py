"""A proof as Markdown with mathematics, which is how a notebook shows it."""

import re
from collections.abc import Iterable, Iterator, Mapping

from chalkcheck.script import document
from chalkcheck.script.document import Block, Document, Mention
from chalkcheck.steps import Step
from chalkcheck.terms import Term
from chalkcheck.terms.printing import latex, sides


def markdown(text: Document, steps: Mapping[str, Step]) -> str:
    claims = {key: step.claim for key, step in steps.items() if step.claim is not None}
    return "\n\n".join([f"## {_words(text.title)}", *_paragraphs(text.blocks, claims)])


def _words(text: str) -> str:
    """Text stays text, but for its mathematics."""
    pieces = re.split(r"(\$[^$]+\$)", " ".join(text.split()))
    pieces[::2] = [
        re.sub(r"[\\`*_\[\]<>&#$]", lambda sign: f"&#{ord(sign[0])};", each) for each in pieces[::2]
    ]
    pieces[1::2] = [each.replace("<", r"\lt ").replace(">", r"\gt ") for each in pieces[1::2]]
    return "".join(pieces)


def _inline(part: str | Term | Mention) -> str:
    if isinstance(part, Term):
        return f"${latex(part)}$"
    return _words(part if isinstance(part, str) else part.name)


def _display(claim: Term, remark: str = "") -> str:
    return f"$${latex(claim)}$$" + (f"\n\n({_words(remark)})" if remark else "")


def _paragraphs(blocks: Iterable[Block], claims: Mapping[str, Term]) -> Iterator[str]:
    for block in blocks:
        match block:
            case document.Section(title):
                yield f"### {_words(title)}"
            case document.Prose(parts):
                yield " ".join(map(_inline, parts))
            case document.Assumption(keys):
                yield f"Assume {' and '.join(_inline(claims[key]) for key in keys)}."
            case document.Definition(key, remark):
                yield f"Define {_display(claims[key], remark)}"
            case document.Claim(key, because, routine=False):
                yield _display(claims[key], because)
            case document.Derivation(links):
                cut = [sides(claims[link.key]) for link in links]
                rows = r" \\ ".join(f"&{right}" for _, right in cut)
                yield rf"$$\begin{{aligned}} {cut[0][0]} {rows} \end{{aligned}}$$"
                if reasons := "; ".join(link.because for link in links if link.because):
                    yield f"({_words(reasons)})"
            case document.Citation(key, source):
                yield f"Cited: {_display(claims[key], source)}"
            case document.Disproof(key, because):
                yield f"It is false that {_display(claims[key], because)}"
            case document.Local(variables, conditions, body):
                fixed = [f"Fix {_inline(x)}." for x in variables]
                supposed = [f"Suppose {' and '.join(map(_inline, conditions))}."] if conditions else []
                yield " ".join(fixed + supposed)
                yield from _paragraphs(body, claims)
            case document.Theorem(kind, name, setting, conclusion, proof, source):
                yield f"**{kind.capitalize()}** ({_words(name)})."
                yield from _paragraphs(setting, claims)
                yield _display(claims[conclusion.key], source)
                if proof:
                    yield from ("*Proof.*", *_paragraphs(proof, claims), "∎")
