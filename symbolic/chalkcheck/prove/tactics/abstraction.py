"""Prove a goal about sums, expectations or random variables as a law of real numbers, and substitute."""

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import both, instantiate
from chalkcheck.prove.matching import is_arithmetical
from chalkcheck.prove.polynomials import atoms, is_elementary, nested_atoms
from chalkcheck.prove.saturation import gather
from chalkcheck.prove.theory import Theory, require
from chalkcheck.terms import REAL, Term, all_of, fits, fresh, implies, substitute


def _unknowns(term: Term) -> list[Term]:
    return [atom for atom in nested_atoms(term) if not is_elementary(atom) and (atom.args or atom.random)]


def abstraction(context: Context, goal: Term, depth: int) -> Theorem | None:
    hidden = _unknowns(goal)
    require(depth > 1 and hidden and is_arithmetical(goal) and all(fits(each.sort, REAL) for each in hidden))
    require(any(is_elementary(atom) and atom.free for atom in nested_atoms(goal)))
    gathered = gather(context, goal, 1)
    facts = [each for each in gathered if each.conclusion in context.facts]
    near = {*nested_atoms(goal)}
    near.update(*(nested_atoms(each.conclusion) for each in facts if near & {*nested_atoms(each.conclusion)}))
    known = [
        each
        for each in gathered
        if is_arithmetical(each.conclusion) and near.issuperset(nested_atoms(each.conclusion))
    ]
    known = [each for each in known if each in facts or not any(map(is_elementary, atoms(each.conclusion)))]
    condition = all_of(each.conclusion for each in known)
    names: dict[Term, Term] = {}
    for atom in _unknowns(implies(condition, goal)):
        require(fits(atom.sort, REAL))
        names[atom] = fresh("z", [condition, goal, *names.values()], atom.sort)
    scalar = substitute(implies(condition, goal), names)
    blank = context.once("blank", lambda: Context(context.search))
    law = instantiate(blank.prove(scalar, depth), {name: atom for atom, name in names.items()})
    return logic.modus_ponens(law, both(*known)) if known else law


THEORY = Theory(tactics=[abstraction])
