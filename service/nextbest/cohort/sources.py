"""Reading a file of patients, part by part: delimited text, xlsx or Parquet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, islice, repeat, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from nextbest.cohort.cells import Cells, texts
from nextbest.cohort.coded import Coder
from nextbest.cohort.declaration import any_declaration, declaration_for, named_dataset
from nextbest.model.declared.datasets import Column, Dataset
from nextbest.model.kb import Model
from nextbest.model.names import some
from nextbest.source.datasets.cells import Reader
from nextbest.source.datasets.grid import CellGrid, RawRow, grids, text_of
from nextbest.source.datasets.layout import NoHeader, TableLayout, find_layout, named_columns, readers
from nextbest.source.datasets.limits import text_length
from nextbest.source.datasets.locate import BadData
from nextbest.source.datasets.totals import is_label

_PARQUET = b"PAR1"
_BLOCK, _SHEET_BLOCK = 256, 16
_PART_BYTES = 64 * 2**20
"""A part of a packed file ends early at about this much, since its rows may be far larger than the file."""


class Part(NamedTuple):
    """A run of rows."""

    columns: Sequence[Cells] | Mapping[int, Cells]
    """By position."""
    rows: int
    faults: Mapping[int, str]
    """Why some of the rows cannot be read, by their position."""


@dataclass(frozen=True)
class Source:
    """A table of patients, and how its columns are read."""

    headings: Sequence[str]
    columns: Mapping[int, Column]
    readers: Mapping[int, Reader]
    dataset: str
    """The data set whose declaration it follows, if any."""
    parts: Callable[[int], Iterator[Part]]
    """Gives at least one part, of at most so many rows each."""
    length: int
    """About how many rows there are."""
    notes: tuple[str, ...] = ()


def columnar_source(
    model: Model,
    headings: Sequence[str],
    parts: Callable[[int], Iterator[Part]],
    length: int,
    name: str | None,
) -> Source:
    """For a frame or a Parquet file, whose columns come with their names."""
    dataset, followed = declaration_for(model, headings, name)
    columns = _columns(model, dataset, headings)

    def distinct_texts() -> Iterator[Sequence[str]]:
        for part in parts(2**16):
            read = (texts(part.columns[at]).values if at in columns else () for at in range(len(headings)))
            yield from zip_longest(*read, fillvalue="")

    return Source(
        headings, columns, readers(model, dataset, columns, distinct_texts), followed, parts, length
    )


def _columns(model: Model, dataset: Dataset, headings: Sequence[str]) -> dict[int, Column]:
    try:
        return named_columns(model, dataset, headings)
    except BadData as error:
        raise BadData(f"it {error}") from None


def file_source(model: Model, path: Path, name: str | None, sheet: str) -> Source:
    with path.open("rb") as file:
        if file.read(len(_PARQUET)) == _PARQUET:
            return _parquet_source(model, path, name)
    layout, followed = _layout(model, grids(path, streamed=True), name, sheet)
    return Source(
        headings=layout.headings,
        columns=layout.recognised,
        readers=layout.readers(),
        dataset=followed,
        parts=lambda size: _grid_parts(layout, size),
        length=max(0, layout.grid.length() + 1 - layout.first_line),
        notes=layout.grid.notes,
    )


def _parquet_source(model: Model, path: Path, name: str | None) -> Source:
    from nextbest.cohort.parquet import ParquetTable  # Arrow is slow to import.

    table = ParquetTable(path)

    def parts(size: int) -> Iterator[Part]:
        return (Part(batch.columns, batch.num_rows, {}) for batch in table.batches(size, _PART_BYTES))

    return columnar_source(model, table.headings, parts, table.length, name)


def _layout(model: Model, ways: Sequence[CellGrid], name: str | None, sheet: str) -> tuple[TableLayout, str]:
    sheet = sheet or (named_dataset(model, name).sheet if name and ways[0].sheet else "")
    try:
        found = find_layout(model, any_declaration(model).model_copy(update={"sheet": sheet}), ways)
    except NoHeader:
        found = _headless(model, ways, name, sheet)
    dataset, followed = declaration_for(model, found.headings, name)
    return replace(found, dataset=dataset, recognised=_columns(model, dataset, found.headings)), followed


def _headless(model: Model, ways: Sequence[CellGrid], name: str | None, sheet: str) -> TableLayout:
    """The layout of the data set without a header whose rows are as long as this file's."""
    fits = {}
    for dataset in [named_dataset(model, name)] if name else model.datasets.values():
        if not dataset.header:
            layout = find_layout(model, dataset.model_copy(update={"sheet": sheet}), ways)
            first = next((cells for line, cells in layout.grid.rows() if line == layout.first_line), ())
            if first and not layout.misfit(first):
                fits[tuple(layout.headings)] = layout
    if len(fits) > 1:
        raise BadData("it has no header, and could follow several data sets. Name one as the `dataset`.")
    if not fits:
        raise no_findings(model)
    return next(iter(fits.values()))


def no_findings(model: Model) -> BadData:
    return BadData(f"no column is named for one of the KB's findings: {some(list(model.inputs()), 12)}.")


def _grid_parts(layout: TableLayout, size: int) -> Iterator[Part]:
    rows, is_sheet, is_full = _body(layout), bool(layout.grid.sheet), True
    at_once = _SHEET_BLOCK if is_sheet else _BLOCK
    while is_full:
        # Text is coded as it is read, while it is still in the processor's cache.
        columns: list[Any] = [[] if is_sheet else Coder() for _ in layout.headings]
        done, text, faults, is_full = 0, 0, dict[int, str](), False
        while not is_full and (block := list(islice(rows, min(at_once, size - done)))):
            cells, found = _checked(layout, block)
            for column, more in zip(columns, zip(*cells, strict=True), strict=True):
                column.extend(more)
            faults |= {done + at: fault for at, fault in found.items()}
            done += len(block)
            text += sum(map(text_length, cells)) if is_sheet else 0
            is_full = done == size or text > _PART_BYTES
        yield Part(columns if is_sheet else [coder.coded() for coder in columns], done, faults)


def _checked(layout: TableLayout, block: Sequence[RawRow]) -> tuple[list[Sequence[Any]], dict[int, str]]:
    """Each row's cells, one for each heading, and the faults of the rows that have one."""
    cells, faults, width = list[Sequence[Any]](), dict[int, str](), len(layout.headings)
    for line, row in block:
        first = row[0] if row and row[0] else next(filter(None, row), "")
        if isinstance(first, str) and is_label(first.strip()) and line in layout.totals:
            faults[len(cells)] = "This is a row of totals, and not a patient."
        if len(row) != width:
            if misfit := layout.misfit(list(map(text_of, row))):
                faults.setdefault(len(cells), f"This row {misfit}")
            row = _fitted(row, width, layout.grid.separator)
        cells.append(row)
    return cells, faults


def _body(layout: TableLayout) -> Iterator[RawRow]:
    """A row of empty cells is a patient of whom nothing is known: to drop it would shift those below.

    A blank line in wider text is no row, and nor are the empty rows that spreadsheets leave at the end.
    """
    headings, empty = layout.headings, 0
    for row in dropwhile(lambda row: row[0] < layout.first_line, layout.grid.read()):
        cells = row[1]
        if not any(cells) and not any(map(text_of, cells)):
            if layout.grid.sheet or layout.width <= max(1, len(cells)):
                empty += 1
        elif text_of(cells[0]) != headings[0] or list(map(text_of, cells)) != headings:
            if empty:
                yield from repeat((0, [None] * len(headings)), empty)
                empty = 0
            yield row


def _fitted(row: Sequence[Any], width: int, separator: str) -> Sequence[Any]:
    """`row` at that width. Surplus values join its last cell, so that none is lost."""
    if any(map(text_of, row[width:])):
        return [*row[: width - 1], (separator or ",").join(map(text_of, row[width - 1 :]))]
    return [*row[:width], *[None] * (width - len(row))]
