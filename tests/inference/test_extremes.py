"""Tiny probabilities, wide models, limits on work, and many threads."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from math import log
from random import Random

import pytest

from nextbest import TooLarge
from nextbest.model.errors import Cancelled
from nextbest_client.request import consult_request
from tests.clinic import CLINIC, binary, load, signs
from tests.support import run_nextbest, write_kb


def test_evidence_that_swings_past_the_range_of_a_float_and_back(tmp_path):
    kb = load(tmp_path, signs(400, 0.999, 0.001))
    diagnosis = kb.diagnose({f"s{at}": "yes" if at < 200 else "no" for at in range(400)}).diagnosis
    assert diagnosis.differential[0].probability == pytest.approx(0.2)
    assert diagnosis.log_evidence == pytest.approx(200 * log(0.999 * 0.001))


def test_what_is_not_certain_is_not_rounded_to_1(tmp_path):
    kb = load(tmp_path, signs(400, 0.999, 0.001))
    for count in (20, 100):
        ill = kb.posteriors({f"s{at}": "yes" for at in range(count)})["ill"]
        assert 0 < ill["no"] < 1e-50
        assert 1 - 1e-15 < ill["yes"] < 1


def test_withdrawing_a_finding_too_unlikely_for_a_float(tmp_path):
    source = signs(400, 0.999, 0.001)
    source["probabilities"]["s0"] = {"given": ["ill"], "table": {"no": binary(0), "yes": binary(1)}}
    (entry,) = load(tmp_path, source).diagnose({f"s{at}": at > 0 for at in range(400)}).diagnosis.differential
    assert entry.probability == 0
    assert (entry.reasons[0].finding, entry.reasons[0].probability_without) == ("s0", pytest.approx(1))


def two_layers(diseases, findings, causes):
    rng, names = Random(0), [f"d{at}" for at in range(diseases)]
    parents = {f"f{at}": rng.sample(names, causes) for at in range(findings)}
    noisy = {"state": "yes", "leak": 0.01}
    return {
        "variables": {
            name: {"states": ["no", "yes"], "parents": parents.get(name, [])} for name in [*names, *parents]
        },
        "diagnoses": {name: ["yes"] for name in names},
        "probabilities": {name: {"table": binary(0.01)} for name in names}
        | {
            f: {"noisy_or": noisy | {"causes": {d: {"yes": 0.5} for d in given}}}
            for f, given in parents.items()
        },
    }


def test_negative_findings_are_free_and_too_many_positive_ones_are_named(tmp_path):
    source = two_layers(100, 150, 40)
    kb = load(tmp_path, source)
    negative = {f"f{at}": "no" for at in range(150)}
    links = sum("d0" in variable["parents"] for variable in source["variables"].values())
    odds = 0.01 / 0.99 * 0.5**links
    assert not kb.size.whole
    assert kb.posteriors(negative)["d0"]["yes"] == pytest.approx(odds / (1 + odds), rel=1e-9)
    with pytest.raises(TooLarge, match=r"terms.* 60 findings.*: f0, f1"):
        kb.diagnose(negative | {f"f{at}": "yes" for at in range(60)})


def with_tests(source, tests):
    payoff = {"no": {"wait": 0, "treat": -10}, "yes": {"wait": -40, "treat": 0}}
    return source | {
        "decisions": {"care": {"options": ["wait", "treat"]}},
        "utilities": {"health": {"given": ["ill", "care"], "table": payoff}},
        "tests": tests,
    }


def test_past_the_work_limit_the_search_is_shallower_and_says_so(tmp_path):
    kb = load(
        tmp_path,
        with_tests(
            signs(60, 0.6, 0.4), {f"t{at}": {"reveals": [f"s{at}"], "cost": 0.01} for at in range(60)}
        ),
    )
    deep = kb.suggest_tests({}, lookahead=10).workup
    assert 2 <= deep.depth < 10
    assert deep == kb.suggest_tests({}, lookahead=deep.depth).workup


def test_a_panel_with_too_many_results_gets_an_estimated_value(tmp_path):
    kb = load(tmp_path, with_tests(signs(30, 0.6, 0.4), {"all": {"reveals": [f"s{at}" for at in range(30)]}}))
    assert [test.estimated for test in kb.consult({}).workup.tests] == [True]
    assert kb.consult({"s0": "yes"}, unavailable=["all"]).treatment.best == "treat"


def test_threads_get_the_serial_answers(clinic):
    def answer(seed):
        rng = Random(seed)
        response = clinic.consult(
            {"age": rng.randrange(100), "grade": rng.randrange(3), "allergy": seed % 5 == 0}
        )
        response.ClearField("call_id")
        return response

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answer, range(400))) == list(map(answer, range(400)))


def test_a_wide_model_can_be_asked_for_nothing(tmp_path):
    kb = load(tmp_path, two_layers(100, 150, 40))
    assert not kb.size.whole
    assert kb.posteriors({}, []) == {}
    assert not kb.recommend_treatment().HasField("treatment")


def test_answers_repeat_exactly_in_another_process(tmp_path):
    path = write_kb(tmp_path, two_layers(100, 150, 40))
    findings = [f"f{at}={'yes' if at < 6 else 'no'}" for at in range(12)]
    first, second = (
        json.loads(run_nextbest("ask", path, *given, "--json", env={"PYTHONHASHSEED": seed}).stdout)
        for seed, given in (("1", findings), ("2", findings[::-1]))
    )
    assert first["diagnosis"] == second["diagnosis"]


def test_no_kernel_is_left_to_compile_after_warming(tmp_path):
    program = """
import gc, sys, nextbest
from numba.core.dispatcher import Dispatcher
def loaded():
    return sum(len(x.signatures) for x in gc.get_objects() if isinstance(x, Dispatcher))
small, wide, coronary, earthquake = map(nextbest.load, [*sys.argv[1:], "coronary", "earthquake"])
small.warm()
before = loaded()
small.consult({"age": 70, "allergy": True}, lookahead=3), small.consult({"care": "wait"}), small.policy()
wide.consult({"f0": "yes", "f1": "no"}), coronary.consult({"age": 60}, lookahead=4), small.posteriors()
coronary.consult({"age": 60}), earthquake.consult(combinations=3)
print(loaded() - before)
"""
    paths = write_kb(tmp_path, CLINIC, "a.yaml"), write_kb(tmp_path, two_layers(100, 150, 40), "b.yaml")
    assert subprocess.check_output([sys.executable, "-c", program, *paths], text=True).strip() == "0"


@pytest.mark.parametrize("penalty", [-1e6, -1e12, -1e30])
def test_a_huge_penalty_on_one_option_blurs_no_other_choice(tmp_path, penalty):
    source = with_tests(signs(2, 0.95, 0.1), {"look": {"reveals": ["s1"], "cost": 0.01}})
    plain = load(tmp_path, source).consult({"s0": "yes"})
    source["decisions"]["care"]["options"].append("never")
    for row in source["utilities"]["health"]["table"].values():
        row["never"] = penalty
    response = load(tmp_path, source).consult({"s0": "yes"})
    assert (response.treatment.best, response.treatment.near_tie) == ("treat", False)
    assert response.workup.plan_value == pytest.approx(plain.workup.plan_value)
    assert response.workup.next == "look"


def both_ways(tmp_path, source):
    """The KB as one circuit, and with an unrelated part that has it compiled for each request."""
    wide = two_layers(100, 150, 40)
    renamed = json.loads(json.dumps(wide).replace('"d', '"xd').replace('"f', '"xf'))
    joined = source | {key: source[key] | renamed[key] for key in ("variables", "probabilities")}
    kbs = load(tmp_path, source), load(tmp_path, joined)
    assert [kb.size.whole for kb in kbs] == [True, False]
    return kbs


def noisy_signs(count, strength):
    source = signs(count, 0, 0)
    gate = {"noisy_or": {"state": "yes", "leak": 0.001, "causes": {"ill": {"yes": strength}}}}
    source["probabilities"] |= {f"s{at}": gate for at in range(count)}
    return source


def test_many_negative_findings_against_a_known_disease_are_unlikely_and_not_impossible(tmp_path):
    for kb in both_ways(tmp_path, noisy_signs(200, 0.985)):
        diagnosis = kb.diagnose({"ill": "yes"} | {f"s{at}": "no" for at in range(200)}).diagnosis
        assert diagnosis.log_evidence == pytest.approx(log(0.2) + 200 * log(0.015 * 0.999))


def test_noisy_findings_that_a_rule_would_set_do_not_cancel(tmp_path):
    source = with_tests(noisy_signs(18, 0.02), {"look": {"reveals": ["s0"]}})
    source["rules"] = {"all": {"when": "s0 == 'yes'", "set": {f"s{at}": "yes" for at in range(1, 18)}}}
    whole, partial = (kb.suggest_tests({}).workup.tests[0].value for kb in both_ways(tmp_path, source))
    assert partial == pytest.approx(whole)
    assert whole > 0


def test_a_set_that_cannot_hold_leaves_other_rules_in_force(tmp_path):
    source = with_tests(signs(2, 0.9, 0.1), {"look": {"reveals": ["s0"]}})
    source["rules"] = {
        "ban": {"when": "s0 == 'yes'", "forbid": {"care": ["treat"]}},
        "clash": {"when": "s0 == 'yes'", "set": {"s1": "no"}},
    }
    (test,) = load(tmp_path, source).suggest_tests({"s1": "yes"}).workup.tests
    assert {result.states[0]: result.best for result in test.results}["yes"] == "wait"


def test_only_the_unknown_items_of_a_large_panel_count(tmp_path):
    names = [f"s{at}" for at in range(30)]
    given = {name: at % 2 == 0 for at, name in enumerate(names[:28])}
    values = [
        load(tmp_path, with_tests(signs(30, 0.6, 0.4), {"panel": {"reveals": reveals}}))
        .consult(given)
        .workup.tests[0]
        for reveals in (names, names[28:])
    ]
    assert values[0].value == pytest.approx(values[1].value)
    assert values[0].results[0].states == [*["yes", "no"] * 14, "no", "no"]


def test_tangled_positive_findings_can_be_treated_as_well_as_diagnosed(tmp_path):
    source = two_layers(200, 100, 60)
    payoff = {"no": {"wait": 0, "treat": -1}, "yes": {"wait": -9, "treat": 0}}
    source["decisions"] = {"care": {"options": ["wait", "treat"]}}
    source["utilities"] = {d: {"given": [d, "care"], "table": payoff} for d in ("d0", "d1")}
    response = load(tmp_path, source).consult({f"f{at}": "yes" for at in range(12)})
    ill = sum(
        entry.probability for entry in response.diagnosis.differential if entry.variable in ("d0", "d1")
    )
    assert response.treatment.options[0].expected_utility == pytest.approx(-9 * ill)


def test_work_stops_once_the_caller_has_gone(tmp_path):
    request = consult_request("example", {"f0": "yes", "f1": "no"})
    with pytest.raises(Cancelled):
        load(tmp_path, two_layers(100, 150, 40)).answer(request, alive=lambda: False)


def test_variables_of_one_state_add_no_axes(tmp_path):
    source, names = with_tests(signs(1, 0.9, 0.1), {}), [f"c{at}" for at in range(70)]
    source["variables"] |= {name: {"states": ["so"], "parents": ["ill"]} for name in names}
    table = {"given": ["ill"], "table": {"no": {"so": 1}, "yes": {"so": 1}}}
    source["probabilities"] |= dict.fromkeys(names, table)
    source["decisions"] = {
        "first": {"options": ["go"]},
        "care": {"options": ["wait", "treat"], "knows": names},
    }
    kb = load(tmp_path, source)
    assert (
        kb.consult({}).treatment.options[0].expected_utility
        == kb.policy().expected_utility
        == pytest.approx(-8)
    )
