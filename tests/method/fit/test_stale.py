"""A KB does not answer from tables that were fitted for another KB."""

import copy
import shutil
from pathlib import Path

import pytest
from pytest import approx

import nextbest
from nextbest.method.fit import fit
from nextbest.method.fit.saving import save
from nextbest.model.errors import InvalidKb
from nextbest.registry.catalog import Catalog
from nextbest.source.loader import read_model
from tests.support import run_here, write_kb

RELEASED = Path(__file__).parent / "released"
ROWS = "ill,heat,cough\n1,39,yes\n1,37,yes\n0,37,no\n0,36,no\n"


def sign(accuracy):
    entry = {"state": "yes", "detects": {"flu": ["yes"]}, "sensitivity": accuracy, "specificity": accuracy}
    return {"accuracy": entry}


SOURCE = {
    "variables": {
        "flu": {"states": ["no", "yes"]},
        "heat": {"states": ["normal", "high"], "cuts": [38], "parents": ["flu"]},
        "cough": {"states": ["no", "yes"], "parents": ["flu"]},
    },
    "probabilities": {"cough": sign(0.9), "flu": {"table": {"no": 0.5, "yes": 0.5}}},
    "datasets": {
        "ward": {"file": "ward.csv", "columns": {"ill": {"variable": "flu", "codes": {0: "no", 1: "yes"}}}},
        "other": {"file": "other.csv"},
    },
    "fit": {"datasets": ["ward"], "variables": ["flu", "heat"]},
}


def edited(folder, keys, value, rows=ROWS):
    """The KB, fitted and then given another value at these keys."""
    write_kb(folder, rows, "ward.csv")
    kb = write_kb(folder / "kb", SOURCE).parent
    model = read_model(kb, unfitted=True)
    save(model, fit(model, folder), str(kb))
    part = source = copy.deepcopy(SOURCE)
    *way, last = keys.split(".")
    for key in way:
        part = part[key]
    part[last] = value
    return write_kb(kb, source).parent


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        ("variables.heat.cuts", [39], r"heat.cuts: .* cuts \[high from 38\], not \[high from 39\]"),
        ("variables.heat.states", ["high", "normal"], r"not \[normal from 38\]"),
        ("variables.heat.states", ["normal", "hot"], "no longer fit"),
        ("variables.heat.parents", [], "no longer fit"),
        ("variables.heat.parents", ["flu", "cough"], "no longer fit"),
        ("datasets.ward.columns.ill.codes", {0: "yes", 1: "no"}, "column of flu .*0=no.*0=yes"),
        ("datasets.ward.columns.heat", {"multiply": 0.5}, "column of heat"),
        ("datasets.ward.columns.heat", {"missing": [36]}, "column of heat"),
        ("datasets.ward.columns.warmth", {"variable": "heat"}, "column of heat"),
        ("datasets.ward.missing", [37], "missing"),
        ("datasets.ward.file", "newer.csv", "newer.csv"),
        ("fit.datasets", ["ward", "other"], "datasets.other: .* without this entry"),
        ("fit.smoothing", 5, "smoothing"),
        ("probabilities.flu.samples", 100, "probabilities.flu"),
    ],
)
def test_an_edit_that_the_fit_depends_on_is_refused(tmp_path, keys, value, message):
    with pytest.raises(InvalidKb, match=message) as refusal:
        nextbest.load(edited(tmp_path, keys, value))
    assert "nextbest fit" in str(refusal.value)


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ("variables.heat.label", "Temperature"),
        ("variables.heat.cuts", {"high": "38.0"}),
        ("variables.cough.states", ["yes", "no"]),
        ("probabilities.cough", sign(0.8)),
        ("probabilities.flu.source", "assumed"),
        ("datasets.ward.credit", "Ward 4"),
        ("datasets.ward.columns.heat", {}),
        ("datasets.other.file", "newer.csv"),
    ],
)
def test_other_edits_need_no_new_fit(tmp_path, keys, value):
    assert nextbest.load(edited(tmp_path, keys, value)).posteriors()["flu"]["yes"] == approx(0.5)


def test_a_stated_table_counts_where_it_filled_in_missing_values(tmp_path):
    with pytest.raises(InvalidKb, match=r"probabilities\.cough\.table: .*out of date"):
        nextbest.load(edited(tmp_path, "probabilities.cough", sign(0.8), ROWS + ",39,yes\n"))


def test_a_parameter_of_a_prior_counts(tmp_path, monkeypatch):
    monkeypatch.setitem(SOURCE, "parameters", {"rate": {"value": 0.5}})
    monkeypatch.setitem(SOURCE["probabilities"], "flu", {"table": {"no": "rest", "yes": "rate"}})
    with pytest.raises(InvalidKb, match=r"probabilities\.flu"):
        nextbest.load(edited(tmp_path, "parameters.rate.value", 0.2))


def test_ask_exits_with_2_until_the_kb_is_fitted_again(tmp_path):
    kb = edited(tmp_path, "variables.heat.cuts", [38.5])  # The same patients are high, so no number changes.
    assert run_here("ask", kb).returncode == 2
    assert run_here("fit", kb, "--data", tmp_path).returncode == 0
    assert nextbest.load(kb).posteriors({"heat": 39})["flu"]["yes"] == approx(2 / 3)


def test_the_released_versions_fitted_file_and_bundle_open(tmp_path):
    published, _ = Catalog(store=RELEASED / "store").report("fever")
    copied = shutil.copytree(RELEASED / "kb", tmp_path / "kb")
    for kb in (published, nextbest.load(copied)):
        assert kb.posteriors({"heat": 39})["flu"]["yes"] == approx(0.8, abs=1e-5)
        assert "nextbest fit" in kb.model.notes[0]

    assert run_here("fit", copied, "--data", RELEASED, "--check").returncode == 0
    assert "Wrote" in run_here("fit", copied, "--data", RELEASED).stdout
    assert read_model(copied).notes == ()
