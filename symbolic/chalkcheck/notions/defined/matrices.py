"""Matrices that are written out, by entries or by blocks. What is said of them is said of their entries."""

from functools import reduce

from chalkcheck.notions.notion import Known, Notion, expect
from chalkcheck.terms import (
    ONE,
    REAL,
    ZERO,
    Array,
    Op,
    Term,
    add,
    all_of,
    build,
    equal,
    fits,
    number,
    rational,
    sqrt,
    unequal,
)
from chalkcheck.terms.opaque import spine, template_of, uninterpreted

Grid = list[list[Term]]
LARGEST = 6  # rows or columns


def matrix(rows: Grid) -> Term:
    """Its entries are numbers, or else blocks, of which a 0 takes the size of its row and column."""
    expect(
        len({len(row) for row in rows}) == 1 and max(len(rows), len(rows[0])) <= LARGEST,
        "the rows do not make a matrix",
    )
    expect(len(rows) * len(rows[0]) > 1, "a matrix needs more than one entry")
    heights = [_extent(row, "rows") for row in rows]
    widths = [_extent(column, "columns") for column in _transposed(rows)]
    entries = []
    for row, height in zip(rows, heights, strict=True):
        for entry, width in zip(row, widths, strict=True):
            is_number = height == width == ONE
            entries.append(
                build(Op.ZERO, data=Array(height, width)) if entry == ZERO and not is_number else entry
            )
            expect(
                fits(entries[-1].sort, REAL if is_number else Array(height, width)), "the blocks do not fit"
            )
    holes = iter(range(1, len(entries) + 1))
    body = r" \\ ".join(" & ".join(f"#{next(holes)}" for _ in row) for row in rows)
    return uninterpreted(
        rf"\begin{{pmatrix}}{body}\end{{pmatrix}}", Array(_total(heights), _total(widths)), *entries
    )


def _extent(line: list[Term], axis: str) -> Term:
    return next((getattr(each.sort, axis) for each in line if isinstance(each.sort, Array)), ONE)


def _total(sizes: list[Term]) -> Term:
    return add(sizes) if any(each.free for each in sizes) else number(sum(each.value for each in sizes))


def _transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def _grid(term: Term) -> Grid:
    if (entries := WRITTEN.arguments(term)) is not None:
        width = len(entries) // ((template_of(spine(term)[0]) or "").count(r" \\ ") + 1)
        return [entries[at : at + width] for at in range(0, len(entries), width)]
    match term:
        case Term(Op.ADD, parts):
            grids = list(map(_grid, parts))
            expect(len({(len(each), len(each[0])) for each in grids}) == 1)
            return [[add(each) for each in zip(*rows, strict=True)] for rows in zip(*grids, strict=True)]
        case Term(Op.NEG, (array,)):
            return [[-each for each in row] for row in _grid(array)]
        case Term(Op.SCALE, (factor, array)):
            return [[factor * each for each in row] for row in _grid(array)]
        case Term(Op.TRANSPOSE, (array,)):
            return [
                [build(Op.TRANSPOSE, x) if isinstance(x.sort, Array) else x for x in row]
                for row in _transposed(_grid(array))
            ]
        case Term(Op.MATMUL, (left, right)):
            rows, columns = _grid(left), _transposed(_grid(right))
            expect(len(rows[0]) == len(columns[0]))
            return [
                [add(a * b for a, b in zip(row, column, strict=True)) for column in columns] for row in rows
            ]
        case Term(Op.INVERSE, (array,)):
            grid = _numbers(array)
            return [
                [_cofactor(grid, j, i) / _determinant(grid) for j in range(len(grid))]
                for i in range(len(grid))
            ]
    assert isinstance(term.sort, Array)
    height, width = (int(rational(size) or 0) for size in (term.sort.rows, term.sort.columns))
    expect(0 < min(height, width) <= max(height, width) <= LARGEST)
    return [[_entry(term, i + 1, j + 1, width) for j in range(width)] for i in range(height)]


def _entry(array: Term, i: int, j: int, width: int) -> Term:
    if array.op in (Op.ZERO, Op.IDENTITY):
        return number(int(array.op is Op.IDENTITY and i == j))
    return build(Op.ENTRY, array, i, *[j] * (width > 1))


def _numbers(array: Term) -> Grid:
    grid = _grid(array)
    expect(all(fits(each.sort, REAL) for row in grid for each in row))
    return grid


def _determinant(grid: Grid) -> Term:
    expect(len(grid) <= 4)
    return (
        add(entry * _cofactor(grid, 0, j) for j, entry in enumerate(grid[0])) if len(grid) > 1 else grid[0][0]
    )


def _cofactor(grid: Grid, i: int, j: int) -> Term:
    minor = _determinant([row[:j] + row[j + 1 :] for row in grid[:i] + grid[i + 1 :]])
    return -minor if (i + j) % 2 else minor


def _by_entries(known: Known, term: Term) -> Term | None:
    if not term.args or not isinstance(term.args[0].sort, Array) or isinstance(term.sort, Array):
        return None
    match term:
        case Term(Op.EQ | Op.NE, (left, right)):
            ours, theirs = _grid(left), _grid(right)
            expect((len(ours), len(ours[0])) == (len(theirs), len(theirs[0])))
            agree = all_of(
                equal(a, b) for rows in zip(ours, theirs, strict=True) for a, b in zip(*rows, strict=True)
            )
            expect(term.op is Op.EQ or not term.random)
            return agree if term.op is Op.EQ else ~agree
        case Term(Op.MATMUL):
            return _grid(term)[0][0]
        case Term(Op.INNER, (left, right)):
            return _grid(build(Op.TRANSPOSE, left) * right)[0][0]
        case Term(Op.TRACE, (array,)):
            return add(row[i] for i, row in enumerate(_numbers(array)))
        case Term(Op.DETERMINANT, (array,)):
            return _determinant(_numbers(array))
        case Term(Op.INVERTIBLE, (array,)):
            return unequal(_determinant(_numbers(array)), 0)
        case Term(Op.ENTRY, (array, *indices)) if all(each.op is Op.NUMBER for each in indices):
            grid, (i, j) = _numbers(array), [*(int(each.value) for each in indices), 1][:2]
            expect(0 < i <= len(grid) and 0 < j <= len(grid[0]))
            return grid[i - 1][j - 1]
        case Term(Op.NORM, (array,)):
            grid = _numbers(array)
            entries = [each for row in grid for each in row]
            expect(term.data == "F" or len(grid[0]) == 1)
            if term.data in ("2", "F"):
                return sqrt(add(each**2 for each in entries))
            return reduce(lambda a, b: build(Op.ADD if term.data == "1" else Op.MAX, a, b), map(abs, entries))
    return None


WRITTEN = Notion(
    "explicit matrix",
    f"Of up to {LARGEST} rows and columns of numbers or blocks, with its sums, products, inverse, trace, "
    "determinant and norms.",
    (r"\det \begin{pmatrix} a & b \\ c & d \end{pmatrix} = ad - bc",),
    symbols=r"\\begin\{pmatrix\}#1(( &| \\\\) #\d+)+\\end\{pmatrix\}",
    around=_by_entries,
)
NOTIONS = (WRITTEN,)
