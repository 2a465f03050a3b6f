"""chalkcheck beside SymPy and bare z3, on the labelled claims in benchmarks/cases/.

    python benchmarks/compare.py

Each engine gets the claim as chalkcheck read it, in a warm worker that is killed at the limit. SymPy proves
an equation if `simplify` takes the gap to 0, and decides a relation by `ask`. z3 gets functions other than
the field operations, roots, |x|, min and max as unknowns, so its `sat` counts only for claims without them.
"""

import argparse
import json
import operator
import statistics
import time
from collections import Counter, defaultdict
from contextlib import closing
from functools import reduce
from pathlib import Path

from chalkcheck.check.pool import Interrupted, Workers
from chalkcheck.read.query import query_step
from chalkcheck.terms import INTEGER, REAL, RELATIONS, Op, rational, unbind
from chalkcheck.terms.operators import OPERATORS

CASES = Path(__file__).parent / "cases"
RIGHT = {"true": "proved", "false": "refuted", "undefined": "conditional"}
WRONG = {"true": {"refuted"}, "false": {"proved", "conditional"}, "undefined": {"proved", "refuted"}}
FIELD = {Op.ADD: operator.add, Op.MUL: operator.mul, Op.DIV: operator.truediv}


class Beyond(Exception):
    """The claim cannot be put to this engine."""


def by_chalkcheck(step):
    from chalkcheck.check.complete import prove_or_refute

    return prove_or_refute(step).verdict


def in_sympy(term):
    import sympy

    named = {op: getattr(sympy, op.replace("arc", "a").replace("ar", "a"), None) for op in OPERATORS.values()}
    named |= {
        op: getattr(sympy, op.title())
        for op in (*RELATIONS, Op.ABS, Op.MIN, Op.MAX, Op.POW, Op.AND, Op.OR, Op.NOT)
    }
    binders = {Op.SUM: sympy.Sum, Op.PRODUCT: sympy.Product, Op.INTEGRAL: sympy.Integral}
    match term.op:
        case Op.VARIABLE if term.sort in (REAL, INTEGER) and not term.random:
            return sympy.Symbol(term.name, real=True, integer=term.sort == INTEGER or None)
        case Op.NUMBER:
            return sympy.Rational(term.value)
        case Op.PI | Op.INFINITY:
            return sympy.pi if term.op is Op.PI else sympy.oo
        case Op.NEG:
            return -in_sympy(term.args[0])
        case Op.APPLY if term.args[0].op is Op.VARIABLE and not term.random:
            return sympy.Function(term.args[0].name, real=True)(in_sympy(term.args[1]))
        case Op.SERIES:
            k, body = map(in_sympy, unbind(term.args[1]))
            return sympy.Sum(body, (k, in_sympy(term.args[0]), sympy.oo))
        case Op.DERIVATIVE | Op.LIMIT:
            (x, body), point = map(in_sympy, unbind(term.args[0])), in_sympy(term.args[1])
            return sympy.Limit(body, x, point) if term.op is Op.LIMIT else body.diff(x).subs(x, point)
        case op if op in binders:
            k, body = map(in_sympy, unbind(term.args[2]))
            return binders[op](body, (k, *map(in_sympy, term.args[:2])))
        case op if op in FIELD:
            return reduce(FIELD[op], map(in_sympy, term.args))
        case op if callable(named[op]):
            return named[op](*map(in_sympy, term.args))
    raise Beyond


def by_sympy(step):
    import sympy

    claim, assumed = step.sequent.claim, sympy.And(*map(in_sympy, step.sequent.assumptions))
    if claim.op is Op.EQ and sympy.simplify(in_sympy(claim.args[0]) - in_sympy(claim.args[1])) == 0:
        return "proved"
    return {True: "proved", False: "refuted"}.get(sympy.ask(in_sympy(claim), assumed))


def by_z3(step):
    import z3

    solver, unknowns = z3.Solver(), []

    def encode(term):
        op, power = term.op, rational(term.args[1]) if term.op is Op.POW else None
        if op is Op.NUMBER:
            return z3.RealVal(term.value)
        if op is Op.VARIABLE and term.sort in (REAL, INTEGER):
            return z3.ToReal(z3.Int(term.name)) if term.sort == INTEGER else z3.Real(term.name)
        if op in FIELD:
            return reduce(FIELD[op], map(encode, term.args))
        if op in RELATIONS:
            return getattr(operator, op)(*map(encode, term.args))
        if op in (Op.NEG, Op.ABS):
            return (operator.neg if op is Op.NEG else z3.Abs)(encode(term.args[0]))
        if op in (Op.AND, Op.OR, Op.NOT, Op.IMPLIES):
            return getattr(z3, op.title())(*map(encode, term.args))
        if op in (Op.MIN, Op.MAX):
            return reduce(
                lambda a, b: z3.If(a <= b if op is Op.MIN else a >= b, a, b), map(encode, term.args)
            )
        if power is not None:
            return encode(term.args[0]) ** z3.RealVal(power)
        if term.sort not in (REAL, INTEGER):
            raise Beyond
        unknowns.append(term)
        return z3.Real(repr(term))

    solver.add(*map(encode, step.sequent.assumptions), z3.Not(encode(step.sequent.claim)))
    return {"unsat": "proved", "sat": None if unknowns else "refuted"}.get(str(solver.check()))


ENGINES = {"chalkcheck": by_chalkcheck, "SymPy": by_sympy, "z3": by_z3}


def answer(request):
    """In a worker: the verdict, if there is one, and the seconds that it took."""
    engine, step = request
    start = time.perf_counter()
    try:
        verdict = ENGINES[engine](step)
    except Exception:  # SymPy and z3 raise all sorts at what they do not cover.
        if engine == "chalkcheck":
            raise
        verdict = None
    return verdict, time.perf_counter() - start


def run(engine, steps, limit):
    with closing(Workers("compare:answer", [Path(__file__).parent])) as workers:
        workers.call((engine, query_step(r"e^x \ge 1 + x")), 60)
        for step in steps:
            try:
                yield workers.call((engine, step), limit)
            except Interrupted:
                yield None, limit
                workers.call((engine, query_step(r"e^x \ge 1 + x")), 60)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CASES.glob("*.jsonl")))
    parser.add_argument("--limit", type=float, default=10, help="seconds of processor time for a claim")
    options = parser.parse_args()
    identities = defaultdict(dict)
    print(f"{'cases':14}{'engine':12}{'decided':>9}{'wrong':>7}{'median s':>10}{'longest s':>11}")
    for file in options.files:
        cases = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
        steps = [query_step(case["claim"], case["assume"]) for case in cases]
        for engine in ENGINES:
            counts, times = Counter(), []
            for case, step, (verdict, seconds) in zip(
                cases, steps, run(engine, steps, options.limit), strict=True
            ):
                counts.update(right=verdict == RIGHT[case["truth"]], wrong=verdict in WRONG[case["truth"]])
                times.append(seconds)
                if verdict == "proved" and step.claim.op is Op.EQ:
                    identities[file, case["id"]][engine] = seconds
            decided = f"{counts['right']}/{len(cases)}"
            print(
                f"{file.stem:14}{engine:12}{decided:>9}{counts['wrong']:7}"
                f"{statistics.median(times):10.3f}{max(times):11.1f}",
                flush=True,
            )
    both = [each for each in identities.values() if {"chalkcheck", "SymPy"} <= each.keys()]
    for engine in ("chalkcheck", "SymPy"):
        times = [each[engine] for each in both]
        summary = f"median {statistics.median(times):.3f} s, in all {sum(times):.2f} s"
        print(f"{len(both)} identities that both prove, {engine}: {summary}")


if __name__ == "__main__":
    main()
