"""What the results of all the steps share. `to_json()` gives a result's fields in camel case."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, computed_field
from pydantic.alias_generators import to_camel


class MethodResult(BaseModel):
    """An immutable result that can be written as JSON."""

    model_config = ConfigDict(frozen=True, alias_generator=to_camel, validate_by_name=True)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)


class Verdict(MethodResult):
    """A result that passes unless it has failures, each a sentence."""

    name: str
    failures: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def title(self) -> str:
        return self.name


def failures_of(verdicts: Iterable[Verdict]) -> tuple[str, ...]:
    """Their failures, each after the title of the one that has it."""
    return tuple(f"{each.title}: {failure}" for each in verdicts for failure in each.failures)
