"""`nextbest sensitivity`."""

import json

import pytest

from tests.method.test_sensitivity import umbrella
from tests.support import run_here, write_kb

CASES = {"[red]clear[/red]": {"findings": {"cloud": "clear"}}, "unseen": {}}


@pytest.fixture
def kb(tmp_path):
    return write_kb(tmp_path, umbrella(samples=8, validation={"cases": CASES}))


def test_it_shows_each_case_and_fails_on_a_shaky_one(kb):
    done = run_here("sensitivity", kb)
    assert done.returncode == 1
    assert "pass [red]clear[/red]: umbrella = leave" in done.stdout
    assert "FAIL unseen: umbrella = take, by a margin of 1" in done.stdout
    assert "P(rain=wet) = 0.3" in done.stdout
    assert "flips to leave at 0.2\n" in "\n".join(map(str.rstrip, done.stdout.splitlines()))


def test_json_lists_every_parameter_for_the_findings_given(kb):
    done = run_here("sensitivity", kb, "rain=wet", "--json", "--draws", 10)
    result = json.loads(done.stdout)
    (case,) = result["cases"]
    assert (done.returncode, result["draws"], case["name"], len(case["parameters"])) == (
        0,
        10,
        "rain=wet",
        12,
    )
    found = {p["name"]: (p["value"], p["flipsAt"]) for p in case["parameters"]}
    assert found["U(comfort | umbrella=leave, rain=wet)"] == pytest.approx((-10, -2))
    assert found["P(rain=wet)"] == (0.3, None)


def test_one_case_by_name(kb):
    result = json.loads(run_here("sensitivity", kb, "--case", "Unseen", "--top", 2, "--json").stdout)
    assert [(case["name"], len(case["parameters"])) for case in result["cases"]] == [("unseen", 2)]


@pytest.mark.parametrize(("words", "hint"), [(["rian=wet"], "rain"), (["--case", "seen"], "unseen")])
def test_a_mistake_is_an_error_that_offers_the_right_name(kb, words, hint):
    done = run_here("sensitivity", kb, *words)
    assert (done.returncode, done.stdout) == (1, "")
    assert hint in done.stderr
