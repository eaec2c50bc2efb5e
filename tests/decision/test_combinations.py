"""The most probable combinations of diagnoses, against the whole joint distribution."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

import nextbest
from nextbest.decision import combinations
from nextbest.knowledge_base import KnowledgeBase
from nextbest.model.errors import InvalidRequest
from tests.support import run_here, write_kb

PAIR = """
name: pair
version: 1.0.0
variables:
  a: {states: [no, yes], label: Asthma}
  b: {states: [no, yes], parents: [a], label: Bronchitis}
diagnoses: {a: [yes], b: [yes]}
probabilities:
  a: {table: {no: 0.4, yes: 0.6}}
  b: {given: [a], table: {no: {no: 1, yes: 0}, yes: {no: 0.5, yes: 0.5}}}
"""


def test_the_best_combination_need_not_hold_the_best_diagnosis(tmp_path):
    diagnosis = nextbest.load(write_kb(tmp_path, PAIR)).diagnose(combinations=4).diagnosis
    assert diagnosis.differential[0].probability == pytest.approx(0.6)
    assert diagnosis.combinations[0].label == "None of the diagnoses"
    assert {each.label: each.probability for each in diagnosis.combinations} == pytest.approx(
        {"None of the diagnoses": 0.4, "Asthma": 0.3, "Asthma and Bronchitis": 0.3}
    )
    assert diagnosis.combinations_bound == 0


def test_the_command_shows_them_and_a_wrong_count_is_refused(tmp_path):
    path = write_kb(tmp_path, PAIR)
    assert "Asthma and Bronchitis" in run_here("ask", path, "a=yes", "--combinations", 2).stdout
    assert not nextbest.load(path).diagnose().diagnosis.combinations
    with pytest.raises(InvalidRequest, match="combinations must be from 0 to 100"):
        nextbest.load(path).diagnose(combinations=-1)


def infections(folder, seed, compilation="auto"):
    """Six diseases, of whose four states two are diagnoses, behind four noisy signs."""
    random, states = np.random.default_rng(seed), ["never", "past", "mild", "severe"]
    priors = random.dirichlet([3, 1, 1, 1], 6)
    links = random.random((4, 6, 4)) * [0, 0.2, 0.6, 1] * (random.random((4, 6, 1)) < 0.6)
    diseases, signs = [f"d{at}" for at in range(6)], [f"s{at}" for at in range(4)]
    source = {
        "variables": {d: {"states": states} for d in diseases}
        | {s: {"states": ["no", "yes"], "parents": diseases} for s in signs},
        "diagnoses": dict.fromkeys(diseases, states[2:]),
        "probabilities": {
            d: {"table": dict(zip(states, p, strict=True))}
            for d, p in zip(diseases, priors.tolist(), strict=True)
        },
    }
    for sign, own in zip(signs, links.tolist(), strict=True):
        causes = {d: dict(zip(states, row, strict=True)) for d, row in zip(diseases, own, strict=True)}
        source["probabilities"][sign] = {"noisy_or": {"state": "yes", "leak": 0.05, "causes": causes}}
    joint = Counter()
    for world in product(range(4), repeat=6):
        absent = 0.95 * (1 - links[:, range(6), world]).prod(axis=1)
        held = tuple((d, states[at]) for d, at in zip(diseases, world, strict=True) if at >= 2)
        joint[held] += priors[range(6), world].prod() * (1 - absent[:3]).prod() * absent[3]
    kb = KnowledgeBase(nextbest.load(write_kb(folder, source)).model, compilation=compilation)
    return kb, {held: p / joint.total() for held, p in joint.most_common()}


def found(kb, count):
    diagnosis = kb.diagnose({"s0": "yes", "s1": "yes", "s2": "yes", "s3": "no"}, combinations=count).diagnosis
    held = {tuple((d.variable, d.state) for d in c.diagnoses): c.probability for c in diagnosis.combinations}
    return held, diagnosis.combinations_bound


@pytest.mark.parametrize(("seed", "compilation"), list(product(range(3), ["auto", "per-request"])))
def test_they_are_the_top_of_the_joint(tmp_path, seed, compilation):
    kb, joint = infections(tmp_path, seed, compilation)
    held, bound = found(kb, 12)
    assert (list(held), bound) == (list(joint)[:12], 0)
    assert list(held.values()) == pytest.approx(list(joint.values())[:12])


def test_a_search_that_is_cut_short_bounds_all_that_it_left(tmp_path, monkeypatch):
    monkeypatch.setattr(combinations, "MOST_WORK", 0)
    kb, joint = infections(tmp_path, 0)
    held, bound = found(kb, 100)
    assert held == pytest.approx({key: joint[key] for key in held})
    assert 0 < max(p for key, p in joint.items() if key not in held) <= bound
