"""The rows of `phenotype.hpoa`: how often each disease shows each term."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from nextbest.formats.hpo.ontology import Ontology
from nextbest.model.errors import FileProblem, InvalidKb
from nextbest.model.limits import MAX_STATES
from nextbest.model.names import listing, quote

_COLUMNS = ("database_id", "disease_name", "qualifier", "hpo_id", "frequency")
_PREFERRED = "OMIM:"
_BANDS = {
    "HP:0040280": 1.0,
    "HP:0040281": 0.895,
    "HP:0040282": 0.545,
    "HP:0040283": 0.17,
    "HP:0040284": 0.025,
    "HP:0040285": 0.0,
}
"""The middle of the range that the ontology gives for each word, from obligate to excluded."""
_UNSTATED = 0.5
_LEAST = 0.01
_SHOWN = 20


@dataclass
class _Reports:
    """All that the rows say of one disease and one term."""

    affected: int = 0
    examined: int = 0
    shares: list[float] = field(default_factory=list)

    @property
    def frequency(self) -> float:
        """Counts are pooled, with Jeffreys' half a patient on each side. They come before words."""
        if self.examined:
            return (self.affected + 0.5) / (self.examined + 1)
        return max(*self.shares, _LEAST) if self.shares else _UNSTATED

    def add(self, text: str) -> None:
        if (count := re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)) and int(count[1]) <= int(count[2]):
            self.affected += int(count[1])
            self.examined += int(count[2])
        elif re.fullmatch(r"\d+(\.\d+)?%", text) and float(text[:-1]) <= 100:
            self.shares.append(float(text[:-1]) / 100)
        elif text:
            self.shares.append(_BANDS[text])


@dataclass(frozen=True)
class Annotations:
    """One release of the diseases' phenotypes, with how often each is present."""

    version: str
    diseases: Mapping[str, str]
    """The name of each, by id."""
    frequencies: Mapping[tuple[str, str], float]
    """By disease and term."""
    cohorts: Mapping[str, int]
    """By disease: the most patients who were examined for any one term."""
    left_out: int
    """How many of the file's diseases are not among `diseases`."""


def read_annotations(file: str, text: str, ontology: Ontology) -> Annotations:
    """Where there are OMIM diseases, only those are kept, since the other catalogues mostly repeat them."""
    rows = list(_rows(file, text))
    catalogue = _PREFERRED if any(row[0].startswith(_PREFERRED) for _, row in rows) else ""
    if (count := len({row[0] for _, row in rows if row[0].startswith(catalogue)})) > MAX_STATES:
        raise InvalidKb(
            [FileProblem(file, 0, f"It has {count:,} diseases, and the limit is {MAX_STATES:,}.")]
        )
    reports, names = _pooled(file, (row for row in rows if row[1][0].startswith(catalogue)), ontology)
    version = re.search(r"^#(?:version|date): *(\S+)", text, re.MULTILINE)
    cohorts: dict[str, int] = {}
    for (disease, _), report in reports.items():
        cohorts[disease] = max(cohorts.get(disease, 0), report.examined)
    return Annotations(
        version=version[1] if version else "",
        diseases=dict(sorted(names.items())),
        frequencies={key: reports[key].frequency for key in sorted(reports)},
        cohorts=cohorts,
        left_out=len({row[0] for _, row in rows}) - len(names),
    )


def _pooled(
    file: str, rows: Iterable[tuple[int, list[str]]], ontology: Ontology
) -> tuple[dict[tuple[str, str], _Reports], dict[str, str]]:
    """The reports by disease and term, and the name of each disease that has any."""
    reports, names, faults = defaultdict[tuple[str, str], _Reports](_Reports), dict[str, str](), []
    for line, (disease, name, qualifier, written, frequency) in rows:
        term = ontology.replaced.get(written, written)
        if term in ontology.others:
            continue
        if term not in ontology.terms:
            faults.append((line, f"The ontology has no term {quote(term)}. Get both files from one release."))
            continue
        if qualifier.upper() not in ("", "NOT"):
            faults.append((line, f"The qualifier must be NOT or empty, not {quote(qualifier)}."))
        try:
            reports[disease, term].add("0%" if qualifier else frequency)
        except KeyError:
            faults.append((line, f"{quote(frequency)} is not a frequency such as 3/10 or 30%."))
        names.setdefault(disease, name)
    if faults or not names:
        shown = faults[:_SHOWN] or [(0, "No row gives a disease a finding.")]
        raise InvalidKb([FileProblem(file, line, message) for line, message in shown])
    return reports, names


def _rows(file: str, text: str) -> Iterator[tuple[int, list[str]]]:
    """The line of each row, and its cells under `_COLUMNS`."""
    places: list[int] = []
    for line, written in enumerate(text.split("\n"), 1):
        try:  # Line by line, so that a stray quotation mark cannot swallow the rows below it.
            cells = [cell.strip() for cell in next(csv.reader([written], "excel-tab"))]
        except csv.Error as error:
            raise InvalidKb([FileProblem(file, line, f"The row cannot be read: {error}.")]) from None
        if not places:
            header = [cell.lower() for cell in cells]
            places = [header.index(name) for name in _COLUMNS] if set(header) >= set(_COLUMNS) else []
        elif any(cells) and not cells[0].startswith("#"):
            if len(cells) <= max(places):
                raise InvalidKb([FileProblem(file, line, "The row is cut short. Download the file again.")])
            yield line, [cells[at] for at in places]
    if not places:
        raise InvalidKb(
            [FileProblem(file, 0, f"No row has the headings {listing(_COLUMNS)}, with tabs between.")]
        )
