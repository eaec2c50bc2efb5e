"""The sentences of the workup section."""

from collections.abc import Iterable

from nextbest.answer.frequencies import amount, percent
from nextbest.answer.trace import explain_confirm
from nextbest.answer.wording import Wording
from nextbest.answer.workup.drawing import Drawing
from nextbest.intake.alerts import unchecked
from nextbest.model.names import listing, some
from nextbest.planning.holds import members
from nextbest.planning.survey import Survey
from nextbest.planning.workup import Stop, Workup
from nextbest_client.v1 import consult_pb2 as pb

_ENDINGS = 4


def explain_holds(holds: Iterable[pb.Hold], wording: Wording) -> list[str]:
    """A sentence for each option or test, however many rules hold it."""
    alike: dict[tuple[str, str, str, bool], list[pb.Hold]] = {}
    for hold in holds:
        alike.setdefault((hold.decision, hold.option, hold.test, bool(hold.rule)), []).append(hold)
    return [
        group[0].explanation if len(group) == 1 else _why_held(group, wording) for group in alike.values()
    ]


def _why_held(holds: list[pb.Hold], wording: Wording) -> str:
    """For holds on one option or test."""
    hold, tests = holds[0], dict.fromkeys(test for each in holds for test in each.cleared_by)
    held = wording.tests[hold.test] if hold.test else wording.options(hold.decision, [hold.option])
    why = listing(wording.tests[test] for test in tests)
    if hold.rule:
        why += ", which could rule it out" if len(tests) == 1 else ", any of which could rule it out"
    return f"{held} must wait for {why}."


class WorkupExplainer:
    """Adds sentences to a section whose figures are written."""

    def __init__(self, out: pb.Workup, workup: Workup, wording: Wording) -> None:
        self._out, self._workup, self._wording = out, workup, wording
        self._problem, self._plan, self._root = workup.problem, workup.plan, workup.plan.root
        self._goal, self._tests = workup.problem.goal, workup.problem.catalogue.tests
        self._gain, self._bound = workup.gain, workup.bound
        self._estimate = workup.estimates.get(self._root.test)

    def explain(self, survey: Survey, drawing: Drawing) -> None:
        out = self._out
        if stop := self._workup.stop:
            out.stop_explanation = self._why_stop(stop)
            out.explanation.append(out.stop_explanation)
        else:
            out.summary.explanation = self._summary(survey, drawing)
            self._explain_next()
        if holds := out.holds[:]:
            for hold in holds:
                hold.explanation = _why_held([hold], self._wording)
            out.explanation.extend(explain_holds(holds, self._wording))
        if self._workup.opening.one_order:
            out.explanation.append(
                "Too many tests clear held options to compare all their orders, so values rest on one order."
            )

    def _label(self, test: int) -> str:
        return self._wording.tests[self._tests[test].name]

    def _explain_next(self) -> None:
        out, worth, test = self._out, self._wording.worth, self._root.test
        value, cost = self._workup.opening.values.item(test), self._root.cost
        if cleared := self._cleared_by(test):
            sentence = f"{self._label(test)} first: it clears {listing(cleared)}."
        elif self._estimate:
            error = amount(self._estimate.error)
            about = f"about {worth(value)} (estimated from sampled results, standard error {error})"
            sentence = f"Next: {self._label(test)}. Alone it is worth {about} and costs {worth(cost)}."
        else:
            sentence = f"Next: {self._label(test)}. Alone it is worth {worth(value)} and costs {worth(cost)}."
        if self._gain > max(0, value - cost) + self._goal.tolerance or (cleared and self._gain):
            sentence += f" With the tests that may follow it, the plan gains {worth(self._gain)} after costs."
        out.explanation.append(sentence)
        explain_confirm(out, self._label(test), self._problem.inference.case.conclusions, self._wording)
        out.explanation.append(out.summary.explanation)
        if self._bound and not self._estimate:
            out.explanation.append(
                f"The plan was not solved to its end. Another could gain up to {worth(self._bound)} more."
            )

    def _cleared_by(self, test: int) -> list[str]:
        """What this test would clear, of all that the plan goes on to use."""
        holds = [hold for hold in self._workup.holds() if test in hold.cleared_by] if self._out.holds else []
        if not holds:
            return []
        steps, first = self._plan.steps, len(self._goal.options)
        tests, options = set(steps["test"].tolist()), set(steps["option"][steps["test"] < 0].tolist())
        held_options = [
            self._option(o) for h in holds for o in members(h.options) if o in options or o >= first
        ]
        held_tests = [self._label(t) for hold in holds for t in members(hold.tests) if t in tests]
        return list(dict.fromkeys([*held_tests, *held_options]))

    def _option(self, at: int) -> str:
        decision, option = self._goal.choices[at]
        return self._wording.options(decision, [option])

    def _why_stop(self, stop: Stop) -> str:
        if stop is Stop.NOT_SOUGHT:
            return "No plan was sought, as the lookahead is 0."
        if stop is Stop.NONE_FOUND:
            plans = (
                "no single test" if self._plan.depth <= 1 else f"no plan of up to {self._plan.depth} tests"
            )
            most = self._wording.worth(self._bound)
            reason = f"{plans} is worth its cost. A longer plan could gain up to {most}"
        elif stop is Stop.NO_TEST_LEFT:
            reason = (
                "no test is left that may be done" if self._problem.open_tests else "no test is left to do"
            )
        else:
            reason = (
                "every decision has been taken"
                if stop is Stop.DECIDED
                else "no plan of tests is worth its cost"
            )
        first = (
            "Once the red flags are ruled out, stop"
            if unchecked(self._problem.inference.case.conclusions)
            else "Stop"
        )
        if self._problem.present.held_options and self._root.option >= 0:
            reason += f". The best option that need not wait for a test is {self._option(self._root.option)}"
        return f"{first} testing: {reason}."

    def _summary(self, survey: Survey, drawing: Drawing) -> str:
        if self._estimate:
            return "It has too many results to plan beyond. Ask again with its result."
        price = f", for {amount(survey.price)} {self._goal.model.scale.cost}".rstrip() if survey.price else ""
        tests = "1 test" if round(survey.tests, 1) == 1 else f"{survey.tests:.1f} tests"
        if not survey.unfinished:
            return f"On average the plan takes {tests}{price}." + self._ends(drawing, "It ends in")
        more = f"For {percent(survey.unfinished)}, more tests may pay after that."
        ends = self._ends(drawing, "If none were done, it would end in")
        return f"As far as it goes, the plan takes on average {tests}{price}. {more}{ends}"

    def _ends(self, drawing: Drawing, opening: str) -> str:
        if not self._goal.decisions:
            return ""
        routine, emergency = drawing.endings()
        endings = sorted([(p, at) for at, p in enumerate(routine) if p], reverse=True)
        labels = [*self._wording.quoted[self._goal.decisions[0].name], "no allowed option"]
        shares = [f"{labels[at]} for {percent(min(p, 1.0))}" for p, at in endings]
        if emergency:
            shares.insert(0, f"an emergency for {percent(min(emergency, 1.0))}")
        return f" {opening} {some(shares, _ENDINGS)}."
