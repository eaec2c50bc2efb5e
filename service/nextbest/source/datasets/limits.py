"""Bounds on what a table's file may make us hold. docs/limits.md lists them."""

from collections.abc import Iterable

from nextbest.source.datasets.locate import BadData

MAX_BYTES = 256 * 2**20
"""Of a data set's file, and of its workbook once unpacked."""
MAX_STREAMED_WORKBOOK_BYTES = 4 * 2**30
MAX_ROWS = 1_048_576
"""Of a data set, and of any worksheet."""
MAX_COLUMNS = 100_000
MAX_SHEET_CELLS = 30_000_000
"""Of a data set in a workbook, whose empty cells take no room in the file."""
MAX_SHARED_TEXTS = 5_000_000
MAX_HELD_BYTES, MAX_HELD_TAGS = 16 * 2**20, 500_000
"""Of the XML that a workbook's parser holds at once: a row, a shared text, or a part that has neither."""


def check_size(size: int, most: int) -> None:
    if size > most:
        raise BadData(f"it holds at least {size >> 20:,} MiB, and the limit is {most >> 20:,} MiB.")


def text_length(cells: Iterable[object]) -> int:
    return sum(len(cell) for cell in cells if isinstance(cell, str))
