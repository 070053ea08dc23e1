"""Channels as matrices, in and out. A row is an input's distribution, so rows add up to 1.

A DataFrame is matched by its labels. Any other matrix is numbered from 0: a list of rows, a NumPy array, a
SciPy sparse array or a SymPy matrix. None of those libraries is imported in order to recognise its matrices.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeAlias

from coalg.exact.errors import CoalgError, InvalidTypeError, InvalidValueError, brief
from coalg.exact.limits import check_digits, check_size
from coalg.exact.plain_numbers import Plain, truth_as_int
from coalg.exact.rational import ZERO
from coalg.kets.dist import Dist, as_dist, table_of
from coalg.kets.outcomes import by_value, labels_of
from coalg.kets.tables import is_plain


class Shaped(Protocol):
    """An array, a sparse array, a SymPy matrix or a DataFrame."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Vector: TypeAlias = list[Plain] | Shaped
Matrix: TypeAlias = Sequence[Sequence[Plain]] | Shaped
Entries: TypeAlias = list[dict[int, Any]]
"""For each row, the entries that are not plainly 0, by the number of their column."""


def is_frame(x: object) -> bool:
    """Whether x is a DataFrame."""
    return hasattr(type(x), "columns") and hasattr(type(x), "iloc")


def is_bare(x: Any) -> bool:
    """Whether x holds numbers by position alone: a list, or an array with no labels."""
    return isinstance(x, list) or (
        hasattr(type(x), "shape") and not hasattr(type(x), "iloc") and bool(x.shape)
    )


def is_matrix(x: object) -> bool:
    """Whether x is meant as a matrix, with labels or without."""
    return is_bare(x) or is_frame(x) or isinstance(x, tuple)


def _listed(vector: Any) -> dict[int, Any]:
    """The entries of a list or of an array with one axis. Truth values count as 0 and 1."""
    if hasattr(vector, "mask"):
        vector = vector.tolist() if vector.mask.any() else vector.data
    if not hasattr(vector, "nonzero") or vector.dtype.kind not in "biuf":
        return {j: truth_as_int(x) for j, x in enumerate(vector) if type(x) not in (int, float) or x}
    (places,) = vector.nonzero()
    values = vector[places].astype(int) if vector.dtype.kind == "b" else vector[places]
    # A float of another width keeps its type, which tells how it was rounded.
    kept = values.dtype.kind == "f" and values.dtype.char != "d"
    return dict(zip(places.tolist(), values if kept else values.tolist(), strict=True))


def _entries(matrix: Any) -> tuple[Entries, int]:
    """The rows of a matrix, and the number of its columns."""
    if isinstance(matrix, list | tuple):
        for i, row in enumerate(matrix):
            if not (isinstance(row, list | tuple) or (is_bare(row) and len(row.shape) == 1)):
                raise InvalidTypeError(f"a matrix is a list of rows of numbers, and row {i} is {brief(row)}")
            if len(row) != len(matrix[0]):
                raise InvalidValueError(f"row {i} has {len(row)} entries, and row 0 has {len(matrix[0])}")
        return [_listed(row) for row in matrix], len(matrix[0]) if matrix else 0
    if len(matrix.shape) != 2:
        raise InvalidValueError(f"a matrix has two axes, and this array has the shape {matrix.shape}")
    height, width = matrix.shape
    check_size("this matrix", height)
    rows: Entries = [{} for _ in range(height)]
    if is_frame(matrix):
        for j, (_, column) in enumerate(matrix.items()):
            for i, x in _listed(column.to_numpy()).items():
                rows[i][j] = x
    elif hasattr(matrix, "tocsr"):
        check_size("this matrix", matrix.nnz)
        (sparse := matrix.tocsr(copy=True)).sum_duplicates()
        for row, low, high in zip(rows, sparse.indptr, sparse.indptr[1:], strict=False):
            columns = sparse.indices[low:high].tolist()
            row.update((columns[k], x) for k, x in _listed(sparse.data[low:high]).items())
    elif hasattr(matrix, "todok"):
        for (i, j), x in matrix.todok().items():
            rows[i][j] = x
    else:
        import numpy

        array = matrix if hasattr(matrix, "mask") else numpy.asarray(matrix)
        check_size(
            "this matrix", int(numpy.count_nonzero(array)) if array.dtype.kind in "biuf" else array.size
        )
        rows = [_listed(row) for row in array]
    return rows, width


def _columns_add_up(rows: Entries, width: int) -> bool:
    columns: Entries = [{} for _ in range(width)]
    for i, row in enumerate(rows):
        for j, x in row.items():
            columns[j][i] = x
    try:
        return all(Dist(column) for column in columns)
    except CoalgError:
        return False


def row_law(label: Any, weights: Any, *, scaled: bool = False) -> Dist[Any]:
    """One row as a distribution. An error names the row."""
    try:
        return Dist.from_weights(weights) if scaled else as_dist(weights, "the law")
    except CoalgError as error:
        advice = str(error).replace("Dist.from_weights", "from_weights")
        raise type(error)(f"in the row at {brief(label)}, {advice}") from None


def read(
    matrix: Any, labels: Iterable[Any] | None = None, *, square: bool = False, scaled: bool = False
) -> dict[Any, Dist[Any]]:
    """The rows of a matrix as distributions. With `scaled`, its entries are weights.

    `labels` name the rows of a matrix that has none, and if it must be `square`, its columns too.
    """
    rows, width = _entries(matrix)
    inputs: Sequence[Any] = range(len(rows))
    outputs: Sequence[Any] = range(width)
    if is_frame(matrix):
        inputs, outputs = labels_of(matrix.index.tolist()), labels_of(matrix.columns.tolist())
    elif square and width != len(rows):
        raise InvalidValueError(f"a chain's matrix is square, and this one is {len(rows)} by {width}")
    elif labels is not None:
        if len(inputs := labels_of(labels)) != len(rows):
            raise InvalidValueError(
                f"the matrix has {len(rows)} rows, and there are {len(inputs)} names for them"
            )
        outputs = inputs if square else outputs
    try:
        return {
            x: row_law(x, {outputs[j]: w for j, w in row.items()}, scaled=scaled)
            for x, row in zip(inputs, rows, strict=True)
        }
    except InvalidValueError as error:
        if scaled or not _columns_add_up(rows, width):
            raise
        cause = str(error).partition(";")[0]
        raise InvalidValueError(
            f"this matrix is probably transposed: its columns add up to 1, but {cause}; pass its transpose"
        ) from None


def read_vector(vector: Any, length: int, name: str) -> dict[int, Any]:
    """The entries of a list, or of an array that is one row or one column, by position."""
    shape = (len(vector),) if isinstance(vector, list) else tuple(vector.shape)
    if shape not in ((length,), (1, length), (length, 1)):
        raise InvalidValueError(
            f"{name} needs one number for each of {length} states, and has the shape {shape}"
        )
    if len(shape) == 1 and not hasattr(vector, "tocsr"):
        return _listed(vector)
    return _entries(vector.reshape(1, length))[0][0]


def _cells(rows: Sequence[Dist[Any]], outputs: Sequence[Any]) -> Iterable[tuple[int, int, Any]]:
    place = {by_value(y): j for j, y in enumerate(outputs)}
    for i, row in enumerate(rows):
        for y in table_of(row)[0]:
            if (j := place.get(by_value(y))) is not None:
                yield i, j, y


def to_numpy(rows: Sequence[Dist[Any]], outputs: Sequence[Any]) -> Any:
    """These rows as an array of floats, with a column for each output."""
    import numpy

    check_digits("this array", 64 * len(rows) * len(outputs))
    array = numpy.zeros((len(rows), len(outputs)))
    tables = [table_of(row) if is_plain(table_of(row)) else None for row in rows]
    for i, j, y in _cells(rows, outputs):
        table: Any = tables[i]
        array[i, j] = table[0][y] / table[1] if table else float(rows[i][y])
    return array


def to_pandas(rows: Sequence[Dist[Any]], inputs: Sequence[Any], outputs: Sequence[Any]) -> Any:
    """These rows as a DataFrame of exact numbers, with tuples kept whole as its labels."""
    import numpy
    import pandas

    check_digits("this DataFrame", 64 * len(rows) * len(outputs))
    array = numpy.full((len(rows), len(outputs)), ZERO, dtype=object)
    for i, j, y in _cells(rows, outputs):
        array[i, j] = rows[i][y]
    index, columns = (
        pandas.Index(list(labels), dtype=object, tupleize_cols=False) for labels in (inputs, outputs)
    )
    return pandas.DataFrame(array, index, columns)
