"""Holds: what a pending rule would forbid or skip may come only after the test that clears it.

A rule is pending while it is undecided and an open test reveals one of its missing inputs. Tests that
would wait for each other for ever do not wait. Sets of tests and of options are integers with a bit for each.
"""

from collections.abc import Sequence
from typing import NamedTuple

from numba.extending import register_jitable

FIRED = -1
"""A rule's status. Any other is the set of tests that reveal its missing inputs: none, if it is false."""
FREE, CLEARING, HELD, CLOSED = range(4)
"""The standing of a test that is not done. One that is clearing is free too."""


class Constraints(NamedTuple):
    """What the rules that results can decide would do, and which tests require others."""

    forbids: Sequence[int]
    """[rule]"""
    skips: Sequence[int]
    """[rule]"""
    dependents: Sequence[int]
    """[requirement]: the one test that has it. A test comes after those that it requires."""
    requires: Sequence[int]
    """[requirement]"""
    forbidden: int
    """Whatever the results."""
    closed: int
    """The tests that are skipped or unavailable, whatever the results."""


class Restrictions(NamedTuple):
    """What may not be chosen at one point of a plan."""

    forbidden: int
    held_options: int
    closed: int
    held_tests: int
    clearing: int
    """The tests that stand between here and a held option."""


@register_jitable  # type: ignore[untyped-decorator]
def tests_held(skips: int, revealers: int) -> int:
    """A test never holds itself. Nor do one rule's skipped tests hold each other, if no other clears them."""
    if not revealers:
        return 0
    return skips if revealers & ~skips else skips & ~revealers


@register_jitable  # type: ignore[untyped-decorator]
def _awaited(constraints: Constraints, statuses: Sequence[int], gone: int, tests: int, among: int) -> int:
    """What `tests` wait for, directly or not, by holds that only tests `among` those could lift."""
    _, skips, dependents, requires, _, _ = constraints
    awaited, before = 0, -1
    while awaited != before:
        before = awaited
        for rule in range(len(statuses)):
            revealers = 0 if statuses[rule] == FIRED else statuses[rule] & ~gone
            if not revealers & ~among and (tests | awaited) & tests_held(skips[rule], revealers):
                awaited |= revealers
        for at in range(len(requires)):
            awaited |= requires[at] & ~gone & among if (tests | awaited) & dependents[at] else 0
    return awaited


@register_jitable  # type: ignore[untyped-decorator]
def _deadlocked(constraints: Constraints, statuses: Sequence[int], gone: int) -> int:
    """The tests that wait in a circle and for nothing outside it."""
    _, skips, dependents, requires, _, _ = constraints
    stuck, before = ~gone, gone
    while stuck and stuck != before:
        before, stuck = stuck, 0
        for rule in range(len(statuses)):
            if statuses[rule] != FIRED and not statuses[rule] & ~gone & ~before:
                stuck |= tests_held(skips[rule], statuses[rule] & ~gone) & before
        for at in range(len(requires)):
            stuck |= dependents[at] & before if requires[at] & before else 0
    circle, rest = 0, stuck
    while rest:
        test, rest = rest & -rest, rest & rest - 1
        others = awaited = _awaited(constraints, statuses, gone, test, stuck)
        while others and test & _awaited(constraints, statuses, gone, others & -others, stuck):
            others &= others - 1
        circle |= 0 if others else awaited
    return circle


@register_jitable  # type: ignore[untyped-decorator]
def restrict(constraints: Constraints, statuses: Sequence[int], done: int) -> Restrictions:
    """For the rules' `statuses` once the tests `done` are done. It runs in Python and within kernels."""
    forbids, skips, dependents, requires, forbidden, closed = constraints
    for rule in range(len(statuses)):
        if statuses[rule] == FIRED:
            forbidden, closed = forbidden | forbids[rule], closed | skips[rule]
    held_options = held_tests = clearing = 0
    for at in range(len(requires)):
        closed |= dependents[at] if requires[at] & closed & ~done else 0
        held_tests |= dependents[at] if requires[at] & ~done else 0
    gone = closed | done
    circle = _deadlocked(constraints, statuses, gone)
    for rule in range(len(statuses)):
        if statuses[rule] != FIRED and statuses[rule] & ~gone:
            revealers = statuses[rule] & ~gone
            held_options |= forbids[rule] & ~forbidden
            held_tests |= tests_held(skips[rule], revealers) & ~(0 if revealers & ~circle else circle)
            clearing |= revealers if forbids[rule] & ~forbidden else 0
    before = 0
    while clearing != before and clearing & held_tests:
        before = clearing
        for rule in range(len(statuses)):
            if statuses[rule] != FIRED and clearing & held_tests & tests_held(
                skips[rule], statuses[rule] & ~gone
            ):
                clearing |= statuses[rule] & ~gone
        for at in range(len(requires)):
            clearing |= requires[at] & ~gone if clearing & dependents[at] else 0
    return Restrictions(forbidden, held_options, closed, held_tests & ~gone, clearing)


def members(bits: int) -> list[int]:
    """The positions of the bits in a set."""
    return [at for at, bit in enumerate(reversed(f"{bits:b}")) if bit == "1"] if bits else []
