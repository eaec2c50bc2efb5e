"""A column's cells, whether a list holds them or an Arrow array."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from nextbest.cohort.coded import Coded
from nextbest.model.choices import SEPARATOR
from nextbest.source.datasets.decimals import Typed
from nextbest.source.datasets.grid import text_of
from nextbest.source.datasets.locate import BadData

Cells = Any
"""A list or a tuple of Python's values, a `Coded` column of text, NumPy's floats, or an Arrow array."""


def texts(cells: Cells) -> Coded[str]:
    """The text that each cell is read as."""
    if isinstance(cells, Coded):
        return cells.map(_text)
    if not isinstance(cells, Sequence):
        return _arrow_texts(cells)
    try:
        coded = Coded.of(cells)
        if all(value is None or isinstance(value, str) for value in coded.values):
            return coded.map(_text)
    except TypeError:  # Lists cannot be keys.
        pass
    return Coded.of([_text(cell) for cell in cells])  # As keys, True and 1 would be one value.


def _text(cell: object) -> str:
    if isinstance(cell, list | tuple | set | np.ndarray):
        return SEPARATOR.join(map(text_of, cell)) or "none"
    return text_of(cell)


def _arrow_texts(cells: Cells) -> Coded[str]:
    import pyarrow as pa

    array = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    try:
        coded = array.dictionary_encode()
    except pa.ArrowNotImplementedError:
        return texts(_values(array))
    if pa.types.is_float32(coded.dictionary.type):  # Widened, 1.2 would become 1.2000000477.
        values = ["" if np.isnan(x) else Typed(x) for x in coded.dictionary.to_numpy(zero_copy_only=False)]
    else:
        values = list(map(_text, _values(coded.dictionary)))
    return Coded([*values, ""], coded.indices.cast(pa.int64()).fill_null(len(values)).to_numpy())


def _values(array: Any) -> list[Any]:
    """Python's values for an Arrow array's. Some writers store text as bytes."""
    import pyarrow as pa

    if pa.types.is_binary(array.type) or pa.types.is_large_binary(array.type):
        with suppress(pa.ArrowInvalid):
            array = array.cast(pa.large_string())
    try:
        return list(array.to_pylist())
    except (OverflowError, ValueError) as error:  # A date past the year 9999, or text that is not UTF-8.
        raise BadData(f"a column of {array.type} holds a value that cannot be read ({error}).") from None


def as_list(cells: Cells) -> Sequence[Any]:
    """Python's values, with None for what is missing."""
    if isinstance(cells, np.ndarray):
        return np.where(np.isnan(cells), None, cells).tolist()  # type: ignore[call-overload, no-any-return]
    if isinstance(cells, Coded):
        return cells.tolist()
    return cells if isinstance(cells, Sequence) else _values(cells)


def as_arrow(cells: Cells) -> Any:
    """An Arrow array. A list becomes text, since a later part of its column may hold another type."""
    import pyarrow as pa

    if isinstance(cells, np.ndarray):
        return pa.array(cells, from_pandas=True)
    if isinstance(cells, Coded):
        return as_arrow(cells.values).take(cells.codes)
    if isinstance(cells, Sequence):
        return pa.array([None if cell is None or cell == "" else str(cell) for cell in cells], pa.string())
    return cells
