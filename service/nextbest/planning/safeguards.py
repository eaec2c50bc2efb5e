"""How one case's undecided rules would react to test results."""

from collections.abc import Callable, Container, Iterable, Mapping

from nextbest.inference.catalogue import Catalogue
from nextbest.intake.alerts import unchecked
from nextbest.intake.case import Case, Intake
from nextbest.intake.rules import Conclusions
from nextbest.model.rules import Rule
from nextbest.planning.holds import FIRED

Results = frozenset[tuple[str, int]]
"""Supposed states of variables that rules are waiting for."""


class Safeguards:
    """The rules that a test result could decide. For one request."""

    def __init__(self, intake: Intake, case: Case, catalogue: Catalogue) -> None:
        self._intake, self._case, self._catalogue = intake, case, catalogue
        self._concluded: dict[Results, Conclusions] = {frozenset(): case.conclusions}
        waiting = case.conclusions.waiting()
        self._setters: dict[str, list[Rule]] = {}
        for rule in waiting:
            for name in rule.set:
                self._setters.setdefault(name, []).append(rule)
        if all(catalogue.revealers.keys().isdisjoint(rule.when.reads) for rule in waiting):
            waiting = []
        self.reads = {rule.name: self._testable(rule, case.conclusions) for rule in waiting}
        """By rule: the variables that tests reveal and that it reads, itself or through rules that set."""
        self.rules = [rule for rule in waiting if self.reads[rule.name]]
        self.watched = {name for rule in self.rules for name in self.reads[rule.name]}
        self.settable = intake.settable(case, self.rules) if self.rules else []
        """The variables that a result could make a rule set."""
        shown = [(rule, self._testable(rule, case.conclusions)) for rule, _ in unchecked(case.conclusions)]
        self.flags = [rule for rule, names in shown if names]
        """The red flags that a result could raise, worst first. A plan only shows them."""
        self.noticed = frozenset(self.watched).union(*[names for _, names in shown])
        """`watched`, and the variables that `flags` read."""

    def _testable(self, rule: Rule, conclusions: Conclusions) -> set[str]:
        if not self._setters and self._catalogue.revealers.keys().isdisjoint(rule.when.reads):
            return set()
        names, seen, pending = set[str](), {rule.name}, [rule]
        while pending:
            for name in conclusions.missing([pending.pop()]):
                names.add(name)
                setters = [r for r in self._setters.get(name, ()) if r.name not in seen]
                seen.update(setter.name for setter in setters)
                pending += [setter for setter in setters if conclusions.truth(setter) is None]
        return {n for n in names if n in self._catalogue.revealers and n not in conclusions.findings.hard}

    def tests_reading(self, matters: Callable[[Rule], object]) -> int:
        """The set of tests whose results could decide a rule that `matters`."""
        names = {name for rule in self.rules if matters(rule) for name in self.reads[rule.name]}
        return self._catalogue.revealing(names)

    def noted(self, results: Iterable[int], before: Results = frozenset()) -> Results:
        """What the rules read of these test results, added to `before`."""
        return self._adding(self.watched, results, before) if self.watched else before

    def noticing(self, result: int, before: Results) -> Results:
        """As `noted`, for `flags` too."""
        return self._adding(self.noticed, [result], before)

    def _adding(self, names: Container[str], results: Iterable[int], before: Results) -> Results:
        found = self._catalogue.findings(result for result in results if result >= 0)
        return before.union(item for item in found.items() if item[0] in names)

    def raised(self, results: Results, before: Results) -> list[Rule]:
        """The `flags` that fire on these results, and did not on those `before`."""
        if not self.flags or results == before:
            return []
        now, then = self.conclusions(results), self.conclusions(before)
        return [rule for rule in self.flags if now.truth(rule) and not then.truth(rule)]

    def conclusions(self, results: Results) -> Conclusions:
        if results not in self._concluded:
            self._concluded[results] = self._intake.suppose(self._case, dict(results))
        return self._concluded[results]

    def status(self, rule: Rule, results: Results) -> int:
        """As `holds.restrict` takes it."""
        conclusions = self.conclusions(results)
        truth = conclusions.truth(rule)
        if truth is None:
            return self._catalogue.revealing(self._testable(rule, conclusions))
        return FIRED if truth else 0

    def sets(self, results: Results) -> Mapping[str, int]:
        """The states to which these results make rules set variables."""
        conclusions = self.conclusions(results)
        hard = conclusions.findings.hard
        return {name: hard[name] for name in self.settable if name in conclusions.set_by and name in hard}
