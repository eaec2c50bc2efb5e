"""Finding the table in a file: its worksheet or separator, its header, and what each column records."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice, pairwise, zip_longest

from nextbest.model.declared.datasets import Column, Dataset
from nextbest.model.kb import Model
from nextbest.model.names import choices, listing, loosely, match, quote, some
from nextbest.source.datasets.cells import BadCell, Reader, column_reader, takes_numbers
from nextbest.source.datasets.decimals import DecimalMarks
from nextbest.source.datasets.grid import HEADER_WITHIN, CellGrid, Row
from nextbest.source.datasets.limits import MAX_COLUMNS, MAX_SHEET_CELLS
from nextbest.source.datasets.locate import BadData
from nextbest.source.datasets.totals import total_rows


class NoHeader(BadData):
    """Name the file's columns, in the file or in the KB."""


@dataclass(frozen=True)
class TableLayout:
    """Where a table lies in its file, and how to read its cells."""

    model: Model
    dataset: Dataset
    grid: CellGrid
    first_line: int
    """Where the rows of data start."""
    headings: Sequence[str]
    recognised: Mapping[int, Column]
    """By position: the columns that are declared or named in the KB, each with its `variable` filled in."""

    @cached_property
    def columns(self) -> Mapping[int, Column]:
        """Those to read."""
        return {index: column for index, column in self.recognised.items() if not column.ignore}

    @property
    def unknown(self) -> tuple[str, ...]:
        """The headings that are not recognised."""
        return tuple(
            name for index, name in enumerate(self.headings) if name and index not in self.recognised
        )

    @cached_property
    def width(self) -> int:
        """The number of columns up to the last that has a heading."""
        return max(index for index, heading in enumerate(self.headings) if heading) + 1

    @cached_property
    def totals(self) -> set[int]:
        """The lines that sum up the table."""
        return total_rows(self._body(), self.columns, self._is_value)

    def rows(self) -> Iterator[Row]:
        """The patients' rows, each of at least the table's `width`."""
        for count, (line, cells) in enumerate(self._patients(), 1):
            if self.grid.sheet and count * self.width > MAX_SHEET_CELLS:
                raise BadData(f"its {self.width:,} columns hold more than {MAX_SHEET_CELLS:,} cells.")
            if fault := self.misfit(cells):
                raise BadData(f"row {line} {fault}")
            yield line, [*cells, *[""] * (self.width - len(cells))]

    def misfit(self, cells: Sequence[str]) -> str:
        """What is wrong with a row's length, if anything."""
        # A worksheet leaves out the empty cells that end a row. In text, a short row has lost a value.
        if any(cells[len(self.headings) :]) or (len(cells) < self.width and not self.grid.sheet):
            return f"has {len(cells)} values, but there are {self.width} columns."
        return ""

    def readers(self) -> dict[int, Reader]:
        """By position: the reader of each column that holds findings."""
        return readers(
            self.model,
            self.dataset,
            self.columns,
            lambda: (cells for _, cells in self._patients()),
            self.grid.separator,
        )

    def _body(self) -> Iterator[Row]:
        return (row for row in self.grid.rows() if row[0] >= self.first_line and row[1] != self.headings)

    def _patients(self) -> Iterator[Row]:
        return (row for row in self._body() if row[0] not in self.totals)

    def _is_value(self, index: int, text: str) -> bool:
        column, model = self.columns.get(index), self.model
        # A KB that is yet to be learnt from the table has no variables.
        if column is None or column.lists or column.variable in model.facts or not model.variables:
            return False
        with suppress(BadCell):
            return column.presenting or bool(column_reader(model, column, (), lambda _: None)(text))
        return False


def readers(
    model: Model,
    dataset: Dataset,
    columns: Mapping[int, Column],
    rows: Callable[[], Iterable[Sequence[str]]],
    separator: str = "",
) -> dict[int, Reader]:
    """The readers of those `columns` that hold findings. `rows` are searched for the decimal mark."""
    numeric = {index for index, column in columns.items() if takes_numbers(model, column.variable)}
    marks = DecimalMarks(rows, numeric, separator)
    return {
        index: column_reader(model, column, dataset.missing, partial(marks.of, index))
        for index, column in columns.items()
        if not (column.ignore or column.presenting)
    }


class _Headings:
    """The headings that a data set may have, forgiven their letter case and word separators."""

    def __init__(self, model: Model, dataset: Dataset) -> None:
        self.declared = {
            heading: column.model_copy(update={"variable": column.variable or heading})
            for heading, column in dataset.columns.items()
        }
        taken = {column.variable for column in self.declared.values()}
        names = [*model.inputs(), *model.multiple_choice] if dataset.header else []
        free = [name for name in names if name not in taken]
        self.columns = {name: Column(variable=name) for name in free} | self.declared
        self._loose: dict[str, list[str]] = {}
        for name in self.columns:
            self._loose.setdefault(loosely(name), []).append(name)

    def find(self, heading: str) -> str | None:
        heading = heading.removeprefix("\ufeff")  # A frame may keep its CSV file's byte-order mark.
        fits = self._loose.get(loosely(heading), [])
        return fits[0] if len(fits) == 1 else match(heading, fits)

    def count(self, cells: Sequence[str]) -> int:
        return len({self.find(cell) for cell in cells} - {None})

    def fit(self, cells: Sequence[str]) -> int:
        """How like a header a row is. Cells may list findings' names, so the headings of lists count most."""
        lists = {name for name, column in self.declared.items() if column.lists}
        return self.count(cells) + len(self.columns) * len(lists.intersection(map(self.find, cells)))


def find_layout(model: Model, dataset: Dataset, grids: Sequence[CellGrid]) -> TableLayout:
    """The reading of the file that fits the declaration best."""
    headings = _Headings(model, dataset)
    if dataset.sheet:
        sheets = [grid.sheet for grid in grids if grid.sheet]
        grids = [grid for grid in grids if grid.sheet == match(dataset.sheet, sheets)]
        if not grids:
            raise BadData(f"it has no worksheet {quote(dataset.sheet)}. {choices(dataset.sheet, sheets)}")
    scores = [_score(grid, headings, dataset.header) for grid in grids]
    best = [grid for grid, score in zip(grids, scores, strict=True) if score == max(scores)]
    if len(best) > 1 and best[0].sheet and max(scores):
        sheets = [grid.sheet for grid in best]
        raise BadData(f"worksheets {listing(sheets)} all fit. Name one as the data set's `sheet`.")
    grid = next((grid for grid in best if any(grid.rows())), None)
    if grid is None:
        raise BadData("it is empty.")
    rivals = [each.sheet for each, score in zip(grids, scores, strict=True) if score and each is not grid]
    if grid.sheet and rivals:
        note = f"Only worksheet {grid.sheet} was read, and not {some(rivals)}."
        grid = replace(grid, notes=(*grid.notes, f"{note} To read another, name it as the `sheet`."))
    return (_by_header if dataset.header else _by_position)(model, dataset, grid, headings)


def _score(grid: CellGrid, headings: _Headings, header: bool) -> int:
    top = []
    with suppress(BadData):  # The wrong separator can break quotations. Under the right one, it is met again.
        for _, cells in islice(grid.rows(), HEADER_WITHIN):
            top.append(cells)
    if header:
        return max(map(headings.fit, top), default=0)
    width = len(headings.declared)
    return sum(min(len(cells), width) - 1 for cells in top)


def named_columns(model: Model, dataset: Dataset, header: Sequence[str]) -> dict[int, Column]:
    """By position, the columns that a header names. An error's message follows the header's place."""
    if len(header) > MAX_COLUMNS:
        raise BadData(f"has {len(header):,} columns, and the limit is {MAX_COLUMNS:,}.")
    headings = _Headings(model, dataset)
    names = {index: name for index, cell in enumerate(header) if (name := headings.find(cell))}
    found = Counter(names.values())
    if twice := [name for name, count in found.items() if count > 1]:
        raise BadData(f"has more than one column {listing(twice)}.")
    if absent := [
        name for name, column in headings.declared.items() if not column.ignore and name not in found
    ]:
        raise BadData(f"has no column {listing(absent)}. {choices(absent[0], header)}")
    return {index: headings.columns[name] for index, name in names.items()}


def _header(top: Sequence[Row], headings: _Headings) -> Row:
    """The row that is most like a header, joined with the one above or below if the header takes two."""
    at = max(range(len(top)), key=lambda at: headings.fit(top[at][1]))
    for (above, upper), (line, lower) in pairwise(top[max(at - 1, 0) : at + 2]):
        if line == above + 1 and (joined := _joined(upper, lower, headings)):
            return line, joined
    return top[at]


def _joined(upper: Sequence[str], lower: Sequence[str], headings: _Headings) -> list[str] | None:
    """The headings of two rows in which some span both, and others stand under the name of their group."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    under_headings = [(above, below) for above, below in pairs if headings.find(above)]
    if not under_headings or any(below not in ("", above) for above, below in under_headings):
        return None
    # Unless it too holds a heading, `lower` is a patient of whom little is known.
    if not any(headings.find(below) for above, below in pairs if above in ("", below)):
        return None
    return [below or above for above, below in pairs]


def _by_header(model: Model, dataset: Dataset, grid: CellGrid, headings: _Headings) -> TableLayout:
    line, header = _header(list(islice(grid.rows(), HEADER_WITHIN)), headings)
    if not headings.count(header):
        raise NoHeader(
            f"no row names its columns. {choices('', headings.columns)} "
            "For a file without a header, declare `header: false` and list its `columns`."
        )
    try:
        return TableLayout(model, dataset, grid, line + 1, header, named_columns(model, dataset, header))
    except BadData as error:
        raise BadData(f"row {line} {error}") from None


def _by_position(model: Model, dataset: Dataset, grid: CellGrid, headings: _Headings) -> TableLayout:
    width = len(headings.declared)

    def is_data(cells: Sequence[str]) -> bool:
        is_title = width > 1 and not any(cells[1:]) and (len(cells) != width or bool(grid.sheet))
        return not (is_title or headings.count(cells) == width)

    first_line = next((line for line, cells in grid.rows() if is_data(cells)), sys.maxsize)
    columns = dict(enumerate(headings.declared.values()))
    return TableLayout(model, dataset, grid, first_line, list(headings.declared), columns)
