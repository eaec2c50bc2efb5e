"""Numbers as people write them, and whether a table's decimal mark is the point or the comma."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

_POINT = re.compile(r"[+-]?\d*\.\d+([eE][+-]?\d+)?")
_COMMA = re.compile(r"[+-]?\d*,\d+([eE][+-]?\d+)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '\xa0\u202f])\d{3}(?:\2\d{3})*)(?:(?!\2)([.,])(\d+))?")
_OTHER_MARK = {".": ",", ",": "."}

Mark = Callable[[str], str | None]
"""Gives the decimal mark for a number such as 2.330, which could be in thousands; None if it is unknown."""


class Typed(str):
    """The text of a cell that was not stored as text. Its point is decimal, whatever the table's mark."""

    __slots__ = ()


class Percentage(float):
    """A number that its worksheet shows as a percentage: 0.45 is shown as 45%."""


class TypedPercentage(Typed):
    """The text of a `Percentage`, such as `0.45`."""

    __slots__ = ()


def with_decimal_point(text: str, mark: Mark) -> str | None:
    """`text` with a number in Python's spelling; None if that depends on a decimal `mark` that is unknown.

    >>> [with_decimal_point(text, lambda _: ",") for text in ("38,5", "2.330", "2,330", "1.234,5", "high")]
    ['38.5', '2330', '2.330', '1234.5', 'high']
    """
    if isinstance(text, Typed):
        return text
    if _EITHER.fullmatch(text):
        decimal = mark(text)
        return decimal and text.replace(_OTHER_MARK[decimal], "").replace(",", ".")
    if grouped := _GROUPED.fullmatch(text):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[4] or 0}"
    return text.replace(",", ".") if _COMMA.fullmatch(text) else text


class DecimalMarks:
    """The decimal mark of each column that is read. The table is searched only when a number needs it."""

    def __init__(
        self, rows: Callable[[], Iterable[Sequence[str]]], numeric: Collection[int], separator: str = ""
    ) -> None:
        """`numeric` has the positions of the columns that the KB reads as numbers."""
        self._rows, self._numeric, self._separator = rows, numeric, separator

    def of(self, column: int, text: str) -> str | None:
        """The mark for a number in doubt: as its column shows, or else the KB's others, or else the rest."""
        shown = self._shown
        read = set().union(*(marks for at, marks in shown.items() if at in self._numeric))
        anywhere = set().union(*shown.values())
        if self._separator == "," and anywhere:  # Here "1,2" in a column that is not read may be a list.
            anywhere.add(".")
        # Semicolons usually separate values because the comma is taken.
        usual = {"."} if "." in text and self._separator != ";" else set()
        marks = shown.get(column) or read or anywhere or usual
        return next(iter(marks)) if len(marks) == 1 else None

    @cached_property
    def _shown(self) -> dict[int, set[str]]:
        shown = defaultdict(set)
        for cells in self._rows():
            for at, text in enumerate(cells):
                if ("." in text or "," in text) and (mark := _mark_in(text)):
                    shown[at].add(mark)
        return dict(shown)


def _mark_in(text: str) -> str | None:
    """The decimal mark that a cell proves."""
    if isinstance(text, Typed) or _EITHER.fullmatch(text):
        return None
    if grouped := _GROUPED.fullmatch(text):
        return grouped[3] or _OTHER_MARK.get(grouped[2])
    return "." if _POINT.fullmatch(text) else "," if _COMMA.fullmatch(text) else None
