"""A request's parameters and cost per utility, wherever a user gives them."""

import json

import pytest

import nextbest
from nextbest.method.sensitivity.analysis import analyse
from nextbest.method.validate.cases import run_case
from nextbest.model.declared.validation import GoldCase
from nextbest_client import Client, InvalidRequest
from tests.formulas.example import TEXT, chance, edited, problems
from tests.serving import serving
from tests.support import run_here

LOCAL = {"parameters": {"prevalence": 0.4}, "cost_per_utility": 1000}
CASES = "validation: {cases: {local: {parameters: {prevalence: 0.02}, expect: {treatment: wait}}}}"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("kb") / "ulcer.yaml"
    path.write_text(TEXT + CASES, "utf-8")
    return path


@pytest.fixture(scope="module")
def expected(path):
    return nextbest.load(path).consult({"age": 61}, **LOCAL)


def test_the_client_the_audit_log_and_replay(path, expected, tmp_path):
    log = tmp_path / "audit.jsonl"
    with serving(path, "--audit-log", log) as server, Client(server.grpc) as client:
        visit = client.begin("ulcer", {"age": 61})
        (offered,) = visit.description.parameters
        assert (offered.label, offered.value, offered.minimum, offered.maximum) == (
            "Local prevalence",
            0.1,
            0.01,
            0.6,
        )
        visit.parameters["prevalence"], visit.cost_per_utility = 0.4, 1000
        response = visit.consult()
        assert (response.treatment, response.workup) == (expected.treatment, expected.workup)
        assert (dict(response.parameters), response.cost_per_utility) == ({"prevalence": 0.4}, 1000)
        over_http = server.post(
            "Consult", {"kb": "ulcer", "parameters": {"prevalence": 0.4}, "costPerUtility": 1000}
        )
        assert over_http.json()["costPerUtility"] == 1000
        with pytest.raises(InvalidRequest, match="no adjustable parameter"):
            client.consult("ulcer", parameters={"relative_risk": 0.3})
    assert json.loads(log.read_text().splitlines()[0])["request"]["parameters"] == {"prevalence": 0.4}
    replayed = run_here("replay", log, "--kb", path)
    assert (replayed.returncode, replayed.stdout.count("same")) == (0, 2), replayed.stdout + replayed.stderr


def test_ask_says_which_values_it_used(path, expected):
    done = run_here("ask", path, "age=61", "-p", "prevalence=0.4", "--cost-per-utility", "1000")
    assert "Local values: Local prevalence 0.4; a unit of utility is worth 1,000 EUR." in done.stdout
    assert f"{chance(expected):.0%}" in done.stdout


def test_a_gold_case_is_checked_and_analysed_under_its_own_values(path):
    kb = nextbest.load(path)
    assert kb.consult().treatment.best == "treat"
    assert run_case(kb, "local", kb.model.validation.cases["local"]).passed
    (case,) = analyse(kb, draws=100).cases
    assert (case.best, case.holds > 0.5) == ("wait", True)
    assert "Local prevalence" not in [item.name for item in case.research]
    (problem,) = problems(edited(more=CASES.replace("prevalence", "relative_risk")))
    assert "'relative_risk' is not an adjustable parameter" in problem.message


@pytest.mark.parametrize(
    ("tolerance", "equivalent", "survey"), [(500, 24.4028, 44.5969), (100, -50.1311, 6.3891)]
)
def test_wildcat_shows_the_certainty_equivalent_and_what_the_survey_is_worth(tolerance, equivalent, survey):
    own = {"tolerance": tolerance}
    cases = {
        "offer": GoldCase(findings={"survey": "skip", "echo": "none"}, parameters=own),
        "price": GoldCase(parameters=own),
    }
    results = analyse(nextbest.load("wildcat"), cases, draws=1).cases
    flips = [next(p.flips_at for p in case.parameters if p.table == case.name) for case in results]
    assert flips == pytest.approx([equivalent, survey], abs=1e-4)
