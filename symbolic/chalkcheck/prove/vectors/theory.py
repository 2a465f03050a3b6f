"""What the prover knows of arrays."""

from chalkcheck.kernel.vectors import coordinates
from chalkcheck.prove.theory import Theory
from chalkcheck.prove.vectors import forms, norms, products
from chalkcheck.terms import Op

THEORY = Theory(
    simplify={
        **dict.fromkeys((Op.INNER, Op.MATMUL, Op.TRACE, Op.ENTRY), products.simplify),
        Op.NORM: norms.simplify,
        Op.INVERSE: products.invert,
        Op.DETERMINANT: products.determinant,
    },
    expand={
        **dict.fromkeys((Op.MATMUL, Op.TRANSPOSE), products.shorten),
        Op.TRACE: lambda context, atom: (
            coordinates(atom)
            if atom.args[0].op is Op.IDENTITY
            else products.shorten_in_a_trace(context, atom) or products.sum_comes_out(context, atom)
        ),
        Op.ENTRY: lambda context, atom: (
            products.sum_comes_out(context, atom) or context.granted(coordinates(atom))
        ),
    },
    lemmas={Op.NORM: norms.lemmas, Op.MATMUL: norms.square_lemma},
    predicates={Op.EQ: products.equality, Op.INVERTIBLE: products.invertible},
    as_written=dict.fromkeys((Op.LE, Op.GE), forms.by_the_form),
    untangle=[norms.untangle],
    guesses=[norms.guesses],
    tactics=[products.clear_inverses, norms.in_every_direction, norms.in_coordinates, norms.complete_square],
)
