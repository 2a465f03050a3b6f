"""Printing relations, connectives and quantifiers."""

from chalkcheck.terms.notation import ONE, TRUE, ZERO, all_of, conjuncts
from chalkcheck.terms.opaque import ADMISSIBLE, opaque, spine, template_of
from chalkcheck.terms.operators import Op
from chalkcheck.terms.printing.page import Level, Page, Print, Rule, fence, script
from chalkcheck.terms.sorts import INTEGER, REAL, Array, Sort
from chalkcheck.terms.term import Term, build, subterms

SIGNS = {
    Op.EQ: "=",
    Op.NE: r"\ne",
    Op.LT: "<",
    Op.LE: r"\le",
    Op.GT: ">",
    Op.GE: r"\ge",
    Op.COARSER: r"\subseteq",
}
_RISING, _FALLING = {Op.LT, Op.LE}, {Op.GT, Op.GE}


def _relation(page: Page, term: Term) -> Print:
    left, right = (page.text(side, Level.SUM) for side in term.args)
    return Print(f"{left} {SIGNS[term.op]} {right}", Level.RELATION)


def is_event(term: Term) -> bool:
    """Is it made of named events alone, so that it is better written with ∩ and ∪?"""
    if term.op in (Op.AND, Op.OR, Op.NOT):
        return bool(term.args) and all(map(is_event, term.args))
    return term.op in (Op.VARIABLE, Op.APPLY) and not opaque(term)


def _continues(previous: Term, following: Term) -> bool:
    kinds = {previous.op, following.op} - {Op.EQ}
    return (kinds <= _RISING or kinds <= _FALLING) and previous.args[1] == following.args[0]


def chains(conjunction: Term) -> list[Term]:
    """Its parts, with those that read as one, such as a ≤ x ≤ b, kept together."""
    runs: list[list[Term]] = []
    for part in conjuncts(conjunction):
        if runs and _continues(runs[-1][-1], part):
            runs[-1].append(part)
        else:
            runs.append([part])
    return [build(Op.AND, *run) if run[1:] else run[0] for run in runs]


def _conjunction(page: Page, term: Term) -> Print:
    if is_event(term):
        return Print(r" \cap ".join(page.text(part, Level.FACTOR) for part in term.args), Level.SUM)
    texts = [
        page.text(first, Level.RELATION)
        + "".join(f" {SIGNS[part.op]} {page.text(part.args[1], Level.SUM)}" for part in rest)
        for first, *rest in map(conjuncts, chains(term))
    ]
    text = r" \text{ and } ".join(texts) or r"\text{true}"
    return Print(text, Level.CONJUNCTION if len(texts) > 1 else Level.RELATION)


def _disjunction(page: Page, term: Term) -> Print:
    if is_event(term):
        return Print(r" \cup ".join(page.text(part, Level.FACTOR) for part in term.args), Level.SUM)
    texts = (page.text(part, Level.DISJUNCTION if part.op is Op.OR else Level.RELATION) for part in term.args)
    text = r" \text{ or } ".join(texts)
    return Print(text, Level.DISJUNCTION) if text else Print(r"\text{false}")


def _negation(page: Page, term: Term) -> Print:
    (inner,) = term.args
    if is_event(term):
        return Print(page.text(inner, Level.ATOM) + "^c", Level.FACTOR)
    if inner.op is Op.WHOLE:
        return Print(rf"{page.text(inner.args[0])} \notin \mathbb{{Z}}", Level.RELATION)
    return Print(r"\neg " + fence(page.text(inner)), Level.RELATION)


def _implication(page: Page, term: Term) -> Print:
    sign = r" \iff " if term.op is Op.IFF else r" \implies "
    return Print(sign.join(page.text(side, Level.DISJUNCTION) for side in term.args), Level.IMPLICATION)


def _universe(page: Page, sort: Sort) -> str | None:
    if isinstance(sort, Array):
        rows, columns = (page.text(length, Level.FACTOR) for length in (sort.rows, sort.columns))
        return r"\mathbb{R}^" + script(rows if sort.columns.data == 1 else rf"{rows} \times {columns}")
    return r"\mathbb{Z}" if sort == INTEGER else r"\mathbb{R}" if sort == REAL else None


def _limit_of(bound: Term, condition: Term, side: int, kinds: set[Op]) -> Term | None:
    """The other side of a comparison that has the bound variable alone on `side`."""
    if condition.op in kinds and condition.args[side] == bound and bound not in condition.args[1 - side].free:
        return condition.args[1 - side]
    return None


def ranging(page: Page, bound: Term, condition: Term) -> tuple[str, Term]:
    """Where a variable ranges, as in t ∈ {1, …, T} or x > 0, and what is left of the condition."""
    name, parts = page.text(bound), conjuncts(condition)
    if bound.random:
        return rf"\text{{random }} {name}", condition
    first, second = [*parts, TRUE, TRUE][:2]
    counted = bound.sort == INTEGER
    head, applications = spine(first)
    if (template := template_of(head)) and applications and applications[0].args[1] == bound:
        if template.startswith(r"#1 \in "):
            return page.text(first), all_of(parts[1:])
        if template == ADMISSIBLE:
            return name, all_of(parts[1:])
    ends = (each for each in subterms(condition) if each.op in (Op.LE, Op.LT) and each.args[0] == bound)
    for size in (page.text(each.args[1]) for each in ends if template_of(spine(each.args[1])[0])):
        if size.startswith(r"\int"):
            return name, TRUE
        if counted and size.startswith("|") and first == (bound >= ONE):
            return rf"{name} \in {size[1:-1]}", all_of(parts[2:])
    below = {Op.LE} if counted else _RISING
    low, high = _limit_of(bound, first, 1, below), _limit_of(bound, second, 0, below)
    if low is not None and high is not None:
        if not counted:
            left, right = "[" if first.op is Op.LE else "(", "]" if second.op is Op.LE else ")"
            return rf"{name} \in {fence(page.listed([low, high]), left, right)}", all_of(parts[2:])
        if low.sort == high.sort == INTEGER:
            return rf"{name} \in \{{{page.text(low)}, \dots, {page.text(high)}\}}", all_of(parts[2:])
    end = _limit_of(bound, first, 0, {Op.GE} if counted else _RISING | _FALLING)
    if end is not None and not counted:
        return page.text(first), all_of(parts[1:])
    if end is not None and end.op is Op.NUMBER and end.sort == INTEGER:
        onwards = r"\mathbb{N}" if end == ZERO else rf"\{{{end.value}, {end.value + 1}, \dots\}}"
        return rf"{name} \in {onwards}", all_of(parts[1:])
    universe = _universe(page, bound.sort)
    return rf"{name} \in {universe}" if universe else name, condition


def opened(page: Page, term: Term) -> tuple[Page, str, Term]:
    """The page inside a quantifier, the range of its variable, and what is said there."""
    inner, bound, body = page.enter(term.args[0])
    if term.op is Op.FORALL:
        condition, conclusion = body.args if body.op is Op.IMPLIES else (TRUE, body)
        limits, rest = ranging(inner, bound, condition)
        return inner, limits, conclusion if rest == TRUE else body.with_args(rest, conclusion)
    *conditions, conclusion = conjuncts(body) or [TRUE]
    limits, rest = ranging(inner, bound, all_of(conditions))
    return inner, limits, all_of([rest, conclusion])


def _quantifier(page: Page, term: Term) -> Print:
    inner, limits, body = opened(page, term)
    return Print(rf"\{term.op} {limits} \colon {inner.text(body)}", Level.QUANTIFIER)


def saying(words: str) -> Rule:
    return lambda page, term: Print(f"{page.text(term.args[0], Level.RELATION)} {words}", Level.RELATION)


RULES: dict[Op, Rule] = {
    **dict.fromkeys(SIGNS, _relation),
    **dict.fromkeys((Op.IMPLIES, Op.IFF), _implication),
    **dict.fromkeys((Op.FORALL, Op.EXISTS), _quantifier),
    Op.AND: _conjunction,
    Op.OR: _disjunction,
    Op.NOT: _negation,
    Op.WHOLE: saying(r"\in \mathbb{Z}"),
    Op.CONVERGES: saying(r"\text{ converges}"),
    Op.INVERTIBLE: saying(r"\text{ is invertible}"),
}
