"""The top of a plan, drawn twice: as a tree for programs, and as an outline for people."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import NamedTuple

from nextbest.answer.trace import as_alert
from nextbest.answer.workup.results import Phrase
from nextbest.model.rules import Rule
from nextbest.planning.plan import Step
from nextbest.planning.safeguards import Results
from nextbest.planning.survey import Survey
from nextbest.planning.workup import Workup
from nextbest_client.v1 import consult_pb2 as pb

MOST_LINES = 30
WHOLE, MOST_BRANCHES, MOST_ASKED = 128, 48, 20_000
"""Branches of a plan that is drawn whole, of a larger one's top, and of one with a lookahead."""


class _Line(NamedTuple):
    """Sibling steps that share a line of the outline."""

    steps: list[int]
    chance: float
    """Of coming to any step that the line stands for."""
    goes_on: bool


class _Confirm(NamedTuple):
    """The inputs to ask for at a step, and those of them that are known only roughly."""

    names: list[str]
    inexact: list[str]


_NOTHING, _NO_RESULTS, _CHANCE = _Confirm([], []), frozenset[tuple[str, int]](), Step._fields.index("chance")


class Drawing:
    """One workup's plan, with the alerts and what is to be confirmed at each step."""

    def __init__(self, workup: Workup, survey: Survey, describe: Callable[[tuple[int, ...]], Phrase]) -> None:
        problem, steps = workup.problem, workup.plan.steps
        self._catalogue, self._safeguards, self._describe = problem.catalogue, problem.safeguards, describe
        self._decision = problem.goal.decisions[0].name if problem.goal.decisions else ""
        self._options = (*problem.goal.options, "")  # Position -1, for no option, finds the empty name.
        self._steps, self._survey = steps, survey
        self._step = {0: workup.plan.root}
        self._noted: dict[int, Results] = {0: frozenset()}
        self._children: dict[int, list[int]] = {}
        self._confirms: dict[tuple[Results, int, int], _Confirm] = {}
        self._actions: dict[int, tuple[object, ...]] = {}
        self._raised: dict[int, list[Rule]] = {}
        """By step, where the result that leads to it raises any alert."""
        self._undecided = any(
            rule.forbid or rule.skip for rule in problem.inference.case.conclusions.undecided
        )

    def _below(self, at: int) -> list[int]:
        """A step's children, the likeliest first."""
        if at not in self._children:
            first = self._survey.first.item(at)
            rows = self._steps[first : first + self._survey.children.item(at)].tolist()
            self._step.update(enumerate(map(Step._make, rows), first))
            chances = [row[_CHANCE] for row in rows]
            ranked = sorted(range(len(rows)), key=chances.__getitem__, reverse=True)
            self._children[at] = [first + child for child in ranked]
            if self._safeguards.noticed:
                self._notice(at)
        return self._children[at]

    def _notice(self, at: int) -> None:
        """Note what the rules read of the results that lead to a step's children, and the alerts of those."""
        safeguards, before = self._safeguards, self._noted[at]
        if safeguards.noticed.isdisjoint(self._catalogue.tests[self._step[at].test].reveals):
            self._noted.update(dict.fromkeys(self._children[at], before))
            return
        for child in self._children[at]:
            now = self._noted[child] = safeguards.noticing(self._step[child].result, before)
            if raised := safeguards.raised(now, before):
                self._raised[child] = raised

    def _confirm(self, at: int) -> _Confirm:
        if not self._undecided:
            return _NOTHING
        step = self._step[at]
        key = self._noted.get(at, _NO_RESULTS), step.test, step.option if step.test < 0 else -1
        return self._confirms.get(key) or self._confirms.setdefault(key, self._find_confirm(*key))

    def _find_confirm(self, noted: Results, test: int, option: int) -> _Confirm:
        conclusions = self._safeguards.conclusions(noted)
        name = self._catalogue.tests[test].name if test >= 0 else ""
        names = conclusions.to_confirm(option=(self._decision, self._options[option]), test=name)
        return _Confirm(names, conclusions.inexact(names)) if names else _NOTHING

    def _write_cautions(self, out: pb.Plan | pb.OutlineStep, at: int) -> None:
        names, inexact = self._confirm(at)
        if names:
            out.confirm.extend(names)
        if inexact:
            out.inexact.extend(inexact)
        if at in self._raised:
            out.alerts.extend(map(as_alert, self._raised[at]))

    def _is_emergency(self, at: int) -> bool:
        return at in self._raised and self._raised[at][0].urgency == "emergency"

    def endings(self) -> tuple[list[float], float]:
        """The probability of ending in each option without meeting an emergency, and that of meeting one.

        The whole plan is walked only if what has been drawn of it holds an emergency.
        """
        if not any(map(self._is_emergency, self._raised)):
            return self._survey.endings.tolist(), 0.0
        routine, emergency, waiting = [0.0] * len(self._options), 0.0, [0]
        while waiting:
            at = waiting.pop()
            if self._is_emergency(at):
                emergency += self._survey.reach.item(at)
            elif self._step[at].test >= 0:
                waiting += self._below(at)
            else:
                routine[self._step[at].option] += self._survey.reach.item(at)
        return routine, emergency

    def write_tree(self, out: pb.Plan, *, asked: bool) -> None:
        """The first test's branches, and then those of the likeliest steps. `asked` means by a lookahead."""
        most = MOST_ASKED if asked else WHOLE if len(self._steps) <= WHOLE else MOST_BRANCHES
        results, tests = self._catalogue.results, self._catalogue.tests
        reach, counts = self._survey.reach.item, self._survey.children.item
        waiting, drawn = list[tuple[float, int, pb.Plan]](), 0

        def write(node: pb.Plan, at: int) -> None:
            step = self._step[at]
            node.option = self._options[step.option]
            if self._undecided or self._raised:
                self._write_cautions(node, at)
            if step.test >= 0:
                node.test = tests[step.test].name
                heappush(waiting, (-reach(at), at, node))
            elif step.unfinished:
                node.unfinished = True

        write(out, 0)
        while waiting:
            _, at, node = heappop(waiting)
            if (at and drawn + counts(at) > most) or self._catalogue.sampled >> self._step[at].test & 1:
                node.unfinished = True
                continue
            add = node.branches.add
            for child in self._below(at):
                step, drawn = self._step[child], drawn + 1
                branch = add()
                branch.states.extend(results[step.result].states)
                branch.probability = step.chance
                write(branch.then, child)

    def write_outline(self, out: pb.Workup) -> None:
        if self._step[0].test >= 0:
            listed = not self._catalogue.sampled >> self._step[0].test & 1
            self._write_line(out, _Line([0], 1.0, listed), self._opened(), 0, "", 1.0)

    def _opened(self) -> set[int]:
        """The kinds of step whose results the outline shows: the likeliest, as far as its lines go."""
        kinds, pooled = self._survey.kind.item, self._survey.pooled.item
        opened, waiting, lines = set[int](), [(-1.0, 0)], 1
        while waiting and lines < MOST_LINES:
            at = heappop(waiting)[1]
            below = self._below(at)
            # Naming a panel's results takes about a line for each of its variables.
            width = len(self._catalogue.tests[self._step[at].test].reveals)
            more = 1 + width * len({self._action(child) for child in below})
            if at and lines + more > MOST_LINES:
                break
            if self._catalogue.sampled >> self._step[at].test & 1:
                continue
            opened.add(kinds(at))
            lines += more
            testing = [c for c in reversed(below) if self._step[c].test >= 0 and not self._is_emergency(c)]
            for kind, child in {kinds(c): c for c in testing}.items():
                heappush(waiting, (-pooled(kind), child))
        return opened

    def _action(self, at: int) -> tuple[object, ...]:
        """All that a step's line of the outline would say to do."""
        if action := self._actions.get(at):
            return action
        step, raised = self._step[at], self._raised.get(at)
        action = step.test, step.option if step.test < 0 else -1, step.unfinished, *self._confirm(at).names
        if raised:
            alerts = tuple([rule.name for rule in raised])
            action = alerts if self._is_emergency(at) else (*action, alerts)
        self._actions[at] = action
        return action

    def _lines(self, at: int, opened: set[int]) -> list[_Line]:
        """A step's children, with those on one line that go on alike or, if not shown, start alike."""
        kinds, pooled = self._survey.kind.item, self._survey.pooled.item
        groups: dict[object, dict[int, list[int]]] = {}
        for child in self._below(at):
            kind = kinds(child)
            groups.setdefault(kind if kind in opened else self._action(child), {}).setdefault(
                kind, []
            ).append(child)
        lines = [
            _Line(
                [c for steps in group.values() for c in steps], sum([pooled(k) for k in group]), key in opened
            )
            for key, group in groups.items()
        ]
        return sorted(lines, key=lambda line: -line.chance)

    def _labelled(self, lines: list[_Line]) -> list[tuple[_Line, str]]:
        """The longest to name comes last as "any other result", if the rest are named in full."""
        step = self._step
        names = [self._describe(tuple(sorted([step[at].result for at in line.steps]))) for line in lines]
        labelled = [(line, name.text) for line, name in zip(lines, names, strict=True)]
        lengths = [(not name.whole, len(name.text)) for name in names]
        longest = lengths.index(max(lengths))
        alarming = lines[longest].steps[0] in self._raised  # Its results must be named.
        if names.pop(longest).long and not alarming and all(name.whole for name in names):
            labelled.append((labelled.pop(longest)[0], "any other result" if names else "any result"))
        return labelled

    def _write_line(
        self, out: pb.Workup, line: _Line, opened: set[int], depth: int, results: str, above: float
    ) -> None:
        at = line.steps[0]
        step = self._step[at]
        entry = out.outline.add()
        entry.depth, entry.results, entry.probability = depth, results, min(1.0, line.chance / above)
        if self._is_emergency(at):  # People are not shown the routine advice that would follow.
            entry.alerts.extend(map(as_alert, self._raised[at]))
            entry.unfinished = True
            return
        if step.test >= 0:
            entry.test = self._catalogue.tests[step.test].name
        else:
            entry.option = self._options[step.option]
        entry.unfinished = step.unfinished or (step.test >= 0 and not line.goes_on)
        self._write_cautions(entry, at)
        for below, text in self._labelled(self._lines(at, opened)) if line.goes_on else ():
            self._write_line(out, below, opened, depth + 1, text, line.chance)
