"""The figures of the workup section: each test's value, the holds and the plan."""

from nextbest.answer.workup.drawing import Drawing
from nextbest.answer.workup.values import write_values
from nextbest.planning.holds import members
from nextbest.planning.survey import Survey
from nextbest.planning.workup import Stop, Workup
from nextbest_client.v1 import consult_pb2 as pb

_STOP = {stop: getattr(pb, f"STOP_REASON_{stop.name}") for stop in Stop}


class WorkupWriter:
    """Writes a `Workup`, without its sentences and its outline."""

    def __init__(self, out: pb.Workup, workup: Workup) -> None:
        self._out, self._workup = out, workup
        self._problem, self._plan, self._root = workup.problem, workup.plan, workup.plan.root
        self._goal, self._tests = workup.problem.goal, workup.problem.catalogue.tests
        self._estimate = workup.estimates.get(self._root.test)

    def write(self, survey: Survey, drawing: Drawing, lookahead: int | None, top: int | None) -> None:
        out, plan = self._out, self._plan
        out.expected_utility, out.depth = plan.value, plan.depth
        out.plan_value = self._workup.gain
        out.bound = bound = self._workup.bound
        out.complete = not bound and not self._estimate
        if self._estimate:
            out.estimated, out.error = True, self._estimate.error
        self._write_tests(top)
        drawing.write_tree(out.plan, asked=lookahead is not None)
        self._write_summary(survey)
        if stop := self._workup.stop:
            out.stop_reason = _STOP[stop]
        else:
            out.next = self._tests[self._root.test].name
            out.confirm.extend(out.plan.confirm[:])
        self._write_holds()

    def _write_tests(self, top: int | None) -> None:
        problem, estimates, ranking = self._problem, self._workup.estimates, self._workup.ranking(top)
        self._out.left_out, chances = ranking.left_out, problem.root.foresight.chances[0]
        if problem.catalogue.sampled:
            chances = chances.copy()
            chances[problem.catalogue.stand_ins] = 0
        write_values(
            self._out, problem.catalogue, self._goal.options, ranking, chances, self._workup.opening.options
        )
        held = problem.present.held_tests
        for at, test in enumerate(ranking.tests.tolist() if estimates or held else ()):
            if held >> test & 1:
                self._out.tests[at].held = True
            if test in estimates:
                self._out.tests[at].estimated, self._out.tests[at].error = True, estimates[test].error

    def _write_holds(self) -> None:
        for rule, options, tests, cleared_by in self._workup.holds():
            names = [self._tests[test].name for test in cleared_by]
            for at in members(options):
                decision, option = self._goal.choices[at]
                self._out.holds.add(rule=rule, decision=decision, option=option, cleared_by=names)
            for at in members(tests):
                self._out.holds.add(rule=rule, test=self._tests[at].name, cleared_by=names)

    def _write_summary(self, survey: Survey) -> None:
        out = self._out.summary
        out.expected_tests, out.expected_price, out.unfinished = survey.tests, survey.price, survey.unfinished
        if self._goal.decisions and not self._estimate:
            endings = out.endings
            for option, p in zip((*self._goal.options, ""), survey.endings.tolist(), strict=True):
                if p:
                    endings[option] = p
