"""Which tests deserve a place in the grid."""

from itertools import chain

import numpy as np

from nextbest.model.graph.trails import active_trails
from nextbest.model.tables import Floats
from nextbest.planning.exact.planner import cells_for
from nextbest.planning.holds import members
from nextbest.planning.plan import Plan
from nextbest.planning.problem import Problem

_MOST_TRIED = 40


def could_pay(problem: Problem, leverage: Floats) -> tuple[int, ...]:
    """The open tests, without those that are proven to have no place in a best plan, or are sampled."""
    catalogue, tests = problem.catalogue, members(problem.open_tests & ~problem.catalogue.sampled)
    revealed = [name for test in tests for name in catalogue.tests[test].reveals]
    affordable = (problem.tariff.least < _greatest_stake(problem)).tolist()
    telling = np.count_nonzero((leverage > problem.goal.tolerance)[tests])
    # The graph is walked only where that could bring the tests within reach, and never for a shortlist.
    bearing = set(revealed) if catalogue.left_out or telling > _MOST_TRIED else _bearing(problem, revealed)
    needed = problem.safeguards.tests_reading(lambda _: True)
    for required in problem.constraints.requires:
        needed |= required
    return tuple(
        test
        for test in tests
        if (affordable[test] and not bearing.isdisjoint(catalogue.tests[test].reveals))
        or needed >> test & 1
        or catalogue.overlapping[test]  # It could complete another test, and so pay a shared price.
    )


def _bearing(problem: Problem, revealed: list[str]) -> set[str]:
    """The variables that could bear on the goal or on a rule, after any of the tests."""
    structure, findings, safeguards = problem.structure, problem.inference.case.findings, problem.safeguards
    known = {name for decision in problem.goal.decisions for name in decision.knows}
    matter = [*problem.goal.uncertain, *structure.hidden(problem.inference.case.stage), *known]
    harmed = {name for event in problem.harms.events for name in event}
    starts = [name for name in (*matter, *safeguards.watched, *harmed) if name not in findings.hard]
    noted = {*findings.hard, *findings.soft, *revealed, *safeguards.settable}
    return set(active_trails(structure.parents, structure.children, starts, findings.hard, noted))


def _greatest_stake(problem: Problem) -> float:
    """The most that all information could be worth, after any results."""
    goal = problem.goal
    if any(rule.forbid or rule.set for rule in problem.safeguards.rules):
        return np.inf
    if goal.decisions:
        return goal.highest - goal.lowest
    return float(sum(np.log2(len(goal.model.states(name))) for name in goal.uncertain))


def core(
    problem: Problem, found: Plan, candidates: tuple[int, ...], leverage: Floats, cells: int
) -> tuple[int, ...]:
    """The most promising tests that fit a grid of so many cells, with all that clear an option first.

    Half are those that start the best plans `found`. The rest move the choice most for their cost, which
    brings in weak tests that pay only together.
    """
    tests, costs = np.array(candidates, np.int64), problem.root.costs[0]
    by_plan = tests[np.argsort(-found.starting_with[tests], kind="stable")[:_MOST_TRIED]].tolist()
    for_cost = leverage[tests] / (costs[tests] + problem.goal.tolerance + np.finfo(float).tiny ** 0.5)
    by_leverage = tests[np.argsort(-for_cost, kind="stable")[:_MOST_TRIED]].tolist()
    chosen = members(problem.present.clearing)
    for test in dict.fromkeys(chain.from_iterable(zip(by_plan, by_leverage, strict=True))):
        more = [each for each in (test, *problem.awaited(test)) if each not in chosen]
        if more and (size := cells_for(problem, [*chosen, *more])) <= cells:
            chosen += more
            if 3 * size > cells:
                break
    return tuple(sorted(chosen))


def leverage_of(problem: Problem) -> Floats:
    """[test]: the variance of the options' leads over its results or, without options, the bits gained."""
    catalogue, root = problem.catalogue, problem.root
    chances, values = root.foresight.chances[0], root.foresight.values[0] - root.stops.values[0]
    if problem.goal.decisions:
        values = problem.inference.shifts() ** 2
    return np.asarray(np.add.reduceat(chances * values, catalogue.starts[:-1]))
