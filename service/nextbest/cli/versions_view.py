"""One KB's history, for people and for programs."""

from datetime import UTC

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from nextbest.cli.common import printable
from nextbest.registry.history import Lineage, LogEntry

_STYLES = {"live": "bold green", "staged": "yellow", "superseded": "dim", "withdrawn": "red"}
_DONE = {"publish": "published", "stage": "staged", "activate": "activated", "withdraw": "withdrawn"}


def history_fields(name: str, lineage: Lineage) -> dict[str, object]:
    """Both lists run from newest to oldest."""
    versions = [
        {"version": version, "state": lineage.state(version), "digest": event.digest, "bundle": event.bundle}
        for version, event in reversed(lineage.versions.items())
    ]
    shown = {"at", "action", "version", "by", "reason"}
    events = [event.model_dump(mode="json", include=shown) for event in reversed(lineage.events)]
    return {"name": name, "versions": versions, "history": events}


def show_history(out: Console, name: str, lineage: Lineage) -> None:
    versions = _table("Version", "State", "Digest")
    for version, event in reversed(lineage.versions.items()):
        state = lineage.state(version)
        versions.add_row(printable(version), Text(state, _STYLES[state]), event.digest[:12])
    events = _table("When (UTC)", "Version", "By", "What")
    for event in reversed(lineage.events):
        events.add_row(*map(printable, _cells(event)))
    out.print(printable(name), style="bold")
    out.print(versions, "", events, "")


def _cells(event: LogEntry) -> tuple[str, ...]:
    what = _DONE[event.action] + (event.reason and f": {event.reason}")
    return f"{event.at.astimezone(UTC):%Y-%m-%d %H:%M:%S}", event.version, event.by, what


def _table(*headers: str) -> Table:
    columns = (Column(header, overflow="fold") for header in headers)
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
