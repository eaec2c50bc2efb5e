"""Where a record's findings came from, what was passed over, and what it raises, in sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from nextbest.model.names import counted
from nextbest_client.v1 import consult_pb2 as pb


def alert_line(alert: pb.Alert | pb.UncheckedRule, caveat: str = "") -> str:
    """As in 'Emergency: Possible shock.'"""
    urgency = pb.Urgency.Name(alert.urgency).removeprefix("URGENCY_").capitalize()
    return f"{urgency}{caveat and f' ({caveat})'}: {alert.message}"


def with_alerts(reason: str, alerts: Sequence[pb.Alert]) -> str:
    """Why the KB is not for a patient, with the alerts that whoever reads only this must not miss."""
    if not alerts:
        return reason
    return " ".join(
        [
            *map(alert_line, alerts),
            reason,
            "Its alerts were written for other patients, so judge whether their thresholds and steps suit "
            "this one. It gives no other advice.",
        ]
    )


def source_line(source: pb.RecordFinding) -> str:
    """As in 'Asthma: yes (Condition/12, 1979-06-07, recorded as Childhood asthma)'."""
    same = source.recorded.casefold() == source.value.casefold()
    details = source.resource, source.date, "" if same else f"recorded as {source.recorded}"
    return f"{source.label}: {source.value} ({', '.join(filter(None, details))})"


def passed_line(passed: pb.PassedOver) -> str:
    details = ", ".join(filter(None, (passed.resource, passed.date, passed.recorded)))
    return " ".join(
        filter(None, (passed.label and f"{passed.label}:", passed.explanation, details and f"({details})"))
    )


def routine_lines(record: pb.ReadRecordResponse) -> Iterator[str]:
    """What was passed over beyond doubt: the latest of each finding and reason, with a count of the rest."""
    routine = [each for each in record.passed_over if not each.doubtful]
    counts = Counter((each.finding, each.reason) for each in routine)
    for each in routine:
        if count := counts.pop((each.finding, each.reason), 0):
            yield passed_line(each) + (f" So too {count - 1:,} more." if count > 1 else "")
    if record.more_passed_over:
        yield f"{counted(record.more_passed_over, 'older entry', 'older entries')} not listed."
