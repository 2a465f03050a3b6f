"""Statements in words, such as "X and Y are independent random variables in [0, 1]"."""

import re
from functools import cache
from itertools import groupby, pairwise

from chalkcheck.notions.registry import WORDED
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.ranges import conjunction, listing
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import Atoms, written

_DRAWN = r"((drawn|sampled|chosen|generated) )?"
_FROM = r"(from|according to)( (the|an?|some))?( same| common| unknown)?( distribution| population)?( \$)?"
_LIPSCHITZ = r"lipschitz([- ]continuous)?"
_CONSTANT = r"( function)? with( the)?( [a-z]+)? (constant|parameter|modulus) \$"
_ALONE = r"(?= ?$| ?[^\w -]| (and|or|for|with|such|on|in|almost|a\.s|if|then|so|but|whenever|when)\b)"
_OF_A_NUMBER = r"(?! (example|instance|sample|class|label|test|case|multiple|combination|direction))"

# Each property with its wordings, where $ is a piece of mathematics. The first that fits is taken.
WORDINGS = {wording: wording for wording in WORDED} | {
    "sigma-algebra": r"(sub ?-? ?)?(sigma|σ) ?-? ?(algebra|field)s?",
    "filtration": r"filtration",
    "adapted": r"adapted to( the filtration)? \$|\$ ?-? ?adapted",
    "measurable": r"\$ ?-? ?measurable|measurable (with respect to|w\.r\.t\.?) \$",
    "copy of": r"(independent|i\.?i\.?d\.?) (cop(y|ies)|samples?|draws|observations|reali[sz]ations) of \$",
    "independent of": r"independent(ly of| of| from) \$",
    "iid": rf"{_DRAWN}(i\.?i\.?d\.?|independent(ly)?)( samples?| draws| observations)? {_FROM}"
    rf"|random sample( {_FROM})?|i\.?i\.?d\b\.?",
    "identically distributed": r"identically distributed|same (distribution|law)(?! (as|of|family))",
    "uncorrelated": r"(pairwise |mutually )?uncorrelated",
    "independent": rf"(?!(?<=the )independent variables){_DRAWN}(mutually |jointly )?independent(ly)?",
    "random": r"random( variables?)?|r\.v(\.?s|\.)?",
    "not random": r"constants|deterministic|non-?random|not random|fixed (numbers|values|vectors|points)",
    "constant": r"(constant|fixed)(?! (multiple|times|fraction|shift|plus))",
    "event": r"events?",
    "disjoint": r"disjoint|mutually exclusive",
    "centred": r"zero[- ]mean|(mean|expectation|expected value)[- ](zero|0(?![.\d]*\d))|cent(e?red)",
    "mean": r"(mean|expectation|expected value) \$",
    "variance": r"variance \$",
    "in": r"((taking |takes? )?values |bounded |supported |lies? |lying )?(in|on)( the interval)? \$",
    "at least": r"(at least|bounded( from)? below by) \$",
    "at most": r"(at most|bounded( from)? above by) \$",
    "above": r"(strictly )?(larger|greater|bigger) than \$",
    "below": r"(strictly )?(less|smaller) than \$",
    "square integrable": r"square[- ]integrable|finite (variance|second moment)s?(?! \$)",
    "bounded": r"bounded",
    "integrable under": r"integrable under \$",
    "integrable": r"integrable|finite (mean|expectation|expected value)s?(?! \$)",
    "natural": rf"natural( numbers?|{_ALONE})",
    "integer": r"integers?|whole numbers?",
    "real": r"real(-valued| numbers?)?|reals|scalars?",
    "even": r"even",
    "odd": r"odd",
    "semidefinite": r"positive semi-?definite|non-?negative definite|psd",
    "definite": r"positive[- ]definite|spd",
    "nonnegative": rf"non-?negative{_OF_A_NUMBER}",
    "nonpositive": rf"non-?positive{_OF_A_NUMBER}",
    "nonzero": r"non-?zero",
    "positive": rf"(strictly )?positive{_OF_A_NUMBER}",
    "negative": rf"(strictly )?negative({_ALONE}|(?= (real|number|integer|constant|scalar|random|value)))",
    "unit": r"unit vectors?",
    "vector": r"vectors?",
    "matrix": r"matri(x|ces)",
    "square": r"square(?= matri| ?$|[.,]| and | symmetric| invertible)",
    "symmetric": r"symmetric(?! random variable| distribution| about| around)",
    "orthogonal": r"orthogonal(?! to)|orthonormal(?= matri)",
    "invertible": r"invertible|non-?singular",
    "continuous at": r"continuous at \$",
    "differentiable at": r"differentiable at \$",
    "twice continuously differentiable": r"twice[- ]continuously differentiable",
    "continuously differentiable": r"continuously differentiable",
    "twice differentiable": r"twice[- ]differentiable",
    "differentiable": r"differentiable",
    "continuous": r"continuous(?! random)",
    "smooth": rf"\$ ?-? ?(smooth|gradient[- ]lipschitz|{_LIPSCHITZ} gradients?)"
    rf"|(smooth|{_LIPSCHITZ} gradients?){_CONSTANT}",
    "lipschitz": rf"\$ ?-? ?{_LIPSCHITZ}|{_LIPSCHITZ}({_CONSTANT}| constant \$)",
    "strongly convex": rf"\$ ?-? ?strongly[- ]convex|strongly[- ]convex{_CONSTANT}",
    "convex": r"convex(?! set)",
    "concave": r"concave",
    "strictly increasing": r"strictly increasing",
    "strictly decreasing": r"strictly decreasing",
    "nondecreasing": r"non-?decreasing",
    "nonincreasing": r"non-?increasing",
    "increasing": r"increasing",
    "decreasing": r"decreasing",
    "function": r"functions?",
    "mapping": r"mappings?(?! \$)",
    "converges": r"converges",
    "true": r"true",
    "false": r"false",
}
_FILLER = (
    r"is|are|be|an?|the|two|some|any|both|all|arbitrary|with|ha(s|ve)|having|sequences?( of)?|numbers?|[.,]"
    r"|finite(?= (mean|expectation|expected value|variance) \$)"
)
_VERB = re.compile(r"(is|are|be|has|have|takes?|lies|converges)\b")


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {name: re.compile(rf"({each})(?![a-z])\s*") for name, each in (WORDINGS | {"": _FILLER}).items()}


def subject_of(statement: Node) -> Node | None:
    """What a statement in words spoke of last."""
    last = tree.conjuncts(statement)[-1:]
    return next((each.subject for each in last if isinstance(each, tree.Property)), None)


def continues(atoms: Atoms) -> bool:
    """Is it one more property of the last subject, as in "f is convex and differentiable"?"""
    return (
        atoms[-1].kind == "text"
        or any(atom.text.startswith(("mean", "variance", "independent")) for atom in atoms)
        or bool(_VERB.match(atoms[0].text))
    )


def read(atoms: Atoms, grammar: Grammar, subjects: list[Node]) -> Node:
    runs = [tuple(run) for _, run in groupby(atoms, key=lambda atom: atom.kind == "text")]
    words = [_worded(run, following) for run, following in pairwise([*runs, ()])]
    pieces, sentence = [run for run, word in zip(runs, words, strict=True) if word == "$"], " ".join(words)
    mathematics = [grammar.parse(piece) for piece in pieces]
    facts: list[Node] = []
    found: list[tuple[str, list[Node]]] = []
    leads = not subjects[1:] and re.match(r"\$(?! ?-)", sentence)  # with its subject
    position = 0
    while position < len(sentence):
        matches = ((name, pattern.match(sentence, position)) for name, pattern in _patterns().items())
        name, match = next((each for each in matches if each[1]), ("", None))
        if sentence[position] == "$" and (match is None or (leads and not position)):
            if subjects and found:
                raise Unread("cannot tell what the words speak of")
            subject = mathematics.pop(0)
            if isinstance(subject, tree.Relation | tree.Junction | tree.Maps):  # n ≥ 1 is an integer
                facts.append(subject)
                subject = _named_in(subject)
            subjects, position = [*subjects, subject], position + 2
        elif match is None:
            raise Unread(f"cannot read the words '{sentence[position:].split('$')[0].strip()[:60]}'")
        else:
            found += [(name, [mathematics.pop(0) for _ in range(match[0].count("$"))])] * bool(name)
            position = match.end()
    said = [name for name, _ in found]
    if said in (["true"], ["false"]) and not subjects:
        return tree.Junction((), "and" if said == ["true"] else "or")
    if said in (["true"], ["false"]) and len(subjects) == 1 and not facts:
        return subjects[0] if said == ["true"] else tree.Not(subjects[0])
    if not subjects or not (found or facts):
        raise Unread(f"cannot read the words '{sentence.replace('$', '…')[:60]}'")
    for name in said:
        if name in ("increasing", "decreasing") and not grammar.notes:
            raise Unread(
                f"'{name}' may or may not be strict; say 'strictly {name}' or give the weak form with 'non'"
            )
    if "in" in said and " on " in sentence and "random" not in said:
        raise Unread("cannot read a property that holds 'on' a set")
    subject = listing(subjects)
    subject = (subject.operand if isinstance(subject, tree.Family) else subject).core
    match subject, found:
        case tree.Notation((f,)), [("lipschitz", constant)] if subject.source[0].sign == r"\nabla":
            subject, found = f, [("smooth", constant)]
        case tree.Tuple((process, tree.Symbol() as filtration)), [(name, [])] if "martingale" in name:
            subject, found = process, [(name, [filtration])]
    for name in said:
        if name in ("even", "odd", "bounded", "constant") and isinstance(subject, tree.Symbol):
            called = any(habits.calls[subject.name, False] for habits in (grammar.formula, grammar.document))
            if subject.arguments or (called and subject.name in "fgh"):
                raise Unread(f"cannot read '{name}' of a function")
    return conjunction([*facts, *(tree.Property(name, subject, tuple(rest)) for name, rest in found)])


def _worded(run: Atoms, following: Atoms) -> str:
    """Words as they are, and mathematics as $, but for the σ of "σ-algebra"."""
    if run[0].kind == "text":
        return " ".join(atom.text for atom in run).lower()
    prefix = written(run) == r"\sigma" and following and re.match(r"[- ]*(algebra|field)", following[0].text)
    return "σ" if prefix else "$"


def _named_in(statement: Node) -> Node:
    match statement:
        case tree.Junction((tree.Relation(_, name), *_), "and") | tree.Relation(tree.Number(), name):
            return name
        case tree.Relation(name) | tree.Maps(name):
            return name
    raise Unread("cannot tell what the words speak of")
