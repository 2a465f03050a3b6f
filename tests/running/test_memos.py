import gc
from weakref import ref

from chalkcheck.check.memos import forget_formulas
from chalkcheck.prove.shapes import shape
from chalkcheck.terms import variable


def test_a_formula_that_is_forgotten_takes_no_memory():
    gc.freeze()  # so that a collection need not visit what earlier tests left
    term = variable("x") ** 987_654 + 1
    shape(term)
    remembered = ref(term)
    del term
    gc.collect()
    assert remembered() is not None
    forget_formulas()
    gc.collect()
    assert remembered() is None
