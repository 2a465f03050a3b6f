"""An axiom as a list of clauses, each with its conditions and its conclusion."""

from chalkcheck.terms import Op, conjuncts


def clauses(statement, conditions=()):
    if statement.op is Op.IMPLIES:
        return clauses(statement.args[1], (*conditions, *conjuncts(statement.args[0])))
    if statement.op is Op.AND:
        return [each for part in statement.args for each in clauses(part, conditions)]
    return [(conditions, statement)]
