"""Fitted tables equal counts worked by hand, and the fixed point of a plain EM."""

import json
from itertools import product

import numpy as np
import pytest
from pytest import approx

import nextbest
from nextbest.method.fit import fit
from nextbest.model.errors import InvalidKb, NextbestError
from nextbest.source.loader import read_model
from tests.support import run_here, run_nextbest, write_kb

BINARY = {"states": ["no", "yes"]}
FLU = {"flu": BINARY, "fever": BINARY | {"parents": ["flu"]}}
ROWS = "flu,fever\n" + "yes,yes\n" * 3 + "yes,no\n" + "no,no\n" * 4


def make(folder, rows=ROWS, variables=FLU, plan=None, **sections):
    write_kb(folder, rows, "data/ward.csv")
    plan = {"datasets": ["ward"], "variables": list(variables)} | (plan or {})
    datasets = {"ward": {"file": "ward.csv", "credit": "Ward 4"}}
    return write_kb(folder / "kb", {"variables": variables, "datasets": datasets, "fit": plan} | sections)


def fitted(folder, *arguments, **options):
    return fit(read_model(make(folder, *arguments, **options), unfitted=True), folder)


def as_csv(names, cells):
    words = np.array(["no", "yes", ""])[np.asarray(cells, int)]
    return "\n".join(",".join(row) for row in [["id", *names], *(["x", *row] for row in words)])


def plain_em(joint, update, numbers, cells):
    """`joint` gives the probability of every world, and `update` new numbers from their expected counts."""
    worlds = np.indices(joint(numbers).shape)
    fits = np.array([np.all([(w == c) | (c < 0) for w, c in zip(worlds, r, strict=True)], 0) for r in cells])
    for _ in range(1500):
        weights = (fits * joint(numbers)).reshape(len(fits), -1)
        numbers = update((weights / weights.sum(1, keepdims=True)).sum(0).reshape(fits.shape[1:]))
    return numbers


def normalised(counts):
    return counts / counts.sum(-1, keepdims=True)


def test_counting_keeps_each_rows_sample_size(tmp_path):
    result = fitted(tmp_path, ROWS + "no,\n" * 2, plan={"smoothing": 0.5})
    assert result.iterations == 0
    assert result.tables["flu"].values == approx([6.5 / 11, 4.5 / 11], abs=1e-6)
    assert result.tables["fever"].values == approx(np.array([[0.9, 0.1], [0.3, 0.7]]))
    assert result.tables["fever"].samples.tolist() == [5, 5]
    assert "Ward 4" in result.tables["fever"].source


def test_a_stated_table_is_the_prior_and_a_row_without_data_keeps_it(tmp_path):
    table = {"no": {"no": 0.9, "yes": 0.1}, "yes": {"no": 0.5, "yes": 0.5}}
    prior = {"fever": {"given": ["flu"], "table": table, "samples": {"no": 20, "yes": 6}}}
    result = fitted(tmp_path, "flu,fever\n" + "yes,yes\n" * 4 + "no,\n", probabilities=prior)
    assert result.tables["fever"].values == approx(np.array([[0.9, 0.1], [0.3, 0.7]]))
    assert result.tables["fever"].samples.tolist() == [20, 10]
    assert list(map(str, result.empty_rows)) == ["fever given flu = no"]


@pytest.mark.parametrize("seed", range(3))
def test_missing_values_agree_with_plain_em(tmp_path, seed):
    random = np.random.default_rng(seed)
    cells = (random.random((80, 3)) < np.where(random.random((80, 1)) < 0.4, 0.8, 0.2)).astype(int)
    cells[random.random(cells.shape) < 0.3] = -1
    variables = FLU | {"chills": BINARY | {"parents": ["fever", "flu"]}}
    tables = fitted(tmp_path, as_csv(variables, cells), variables).tables

    expected = plain_em(
        lambda numbers: np.einsum("a,ab,bac->abc", *numbers),
        lambda n: [normalised(1 + c) for c in (n.sum((1, 2)), n.sum(2), n.swapaxes(0, 1))],
        [np.full((2,) * size, 0.5) for size in (1, 2, 3)],
        cells,
    )
    for table, values in zip(tables.values(), expected, strict=True):
        assert table.values == approx(values, abs=2e-6)
    assert tables["chills"].samples.sum() == approx(8 + np.sum(cells[:, 2] >= 0), abs=0.03)


def test_a_noisy_or_keeps_its_form(tmp_path):
    random = np.random.default_rng(0)
    causes = random.random((300, 2)) < 0.5
    fever = random.random(300) > 0.9 * np.prod(np.where(causes, [0.3, 0.6], 1), axis=1)
    variables = {"flu": BINARY, "cold": BINARY, "fever": BINARY | {"parents": ["flu", "cold"]}}
    noisy = {"state": "yes", "leak": 0.5, "causes": {"flu": {"yes": 0.5}, "cold": {"yes": 0.5}}}
    rows = as_csv(variables, np.column_stack([causes, fever]))
    kb = make(tmp_path, rows, variables, probabilities={"fever": {"noisy_or": noisy, "samples": 2}})
    assert run_here("fit", kb, cwd=tmp_path).returncode == 0

    active, chances = np.column_stack([np.ones(300), causes]), np.full(3, 0.5)
    for _ in range(1000):
        produced = fever / (1 - np.prod(1 - active * chances, axis=1))
        chances = (1 + chances * (produced @ active)) / (2 + active.sum(0))
    table = read_model(kb).probabilities["fever"]
    assert [table.leak[1], *(effect[1, 1] for effect in table.effects)] == approx(chances, abs=2e-6)
    assert [effect[0, 1] for effect in table.effects] == [0, 0]
    assert "noisy_or" in kb.with_suffix(".fitted.yaml").read_text()


def test_a_hidden_variable_is_recovered_and_must_be_declared(tmp_path):
    signs = ["a", "b", "c", "d"]
    cells = []
    for row in product((0, 1), repeat=4):
        share = sum(p * np.prod(np.where(row, q, 1 - q)) for p, q in ((0.7, 0.1), (0.3, 0.8)))
        cells += [row] * round(5000 * share)
    variables = {"flu": BINARY} | {sign: BINARY | {"parents": ["flu"]} for sign in signs}
    with pytest.raises(NextbestError, match=r"records flu.*fit.hidden.*not read: id"):
        fitted(tmp_path, as_csv(signs, cells), variables)

    first, second = (
        fitted(tmp_path, as_csv(signs, c), variables, {"hidden": ["flu"]}) for c in (cells, cells[::-1])
    )
    assert first.converged
    assert sorted(first.tables["flu"].values) == approx([0.3, 0.7], abs=0.01)
    assert sorted(first.tables["a"].values[:, 1]) == approx([0.1, 0.8], abs=0.01)
    assert all((first.tables[name].values == second.tables[name].values).all() for name in variables)


def test_an_outcome_counts_only_under_the_treatment_that_was_given(tmp_path):
    variables = {"cured": BINARY | {"parents": ["drug"]}}
    rows = "drug,cured\n" + "give,yes\n" * 2 + "wait,no\n" + ",no\n" * 9
    table = fitted(tmp_path, rows, variables, decisions={"drug": {"options": ["wait", "give"]}}).tables[
        "cured"
    ]
    assert table.values[:, 1] == approx([1 / 3, 3 / 4], abs=1e-6)


def test_a_patient_whom_the_stated_tables_rule_out_is_named(tmp_path):
    never = {"given": ["flu"], "table": {state: {"no": 1, "yes": 0} for state in ("no", "yes")}}
    with pytest.raises(NextbestError, match="row 3 is impossible"):
        fitted(
            tmp_path, "flu,fever\nno,no\n,yes\n", plan={"variables": ["flu"]}, probabilities={"fever": never}
        )


def test_the_command_writes_one_file_and_then_leaves_it_alone(tmp_path):
    handwritten = make(tmp_path)
    kb, before = handwritten.parent, handwritten.read_bytes()
    with pytest.raises(InvalidKb, match="nextbest fit"):
        nextbest.load(kb)
    assert run_here("fit", kb, "--check", cwd=tmp_path).returncode == 1
    assert not (kb / "fitted.yaml").exists()

    runs = run_here, run_nextbest  # Another process, with other hashes, must make the same file.
    first, second = (json.loads(run("fit", kb, "--json", cwd=tmp_path).stdout) for run in runs)
    assert (first["written"], second["written"], second["stale"]) == (True, False, [])
    assert handwritten.read_bytes() == before
    assert nextbest.load(kb).posteriors({"fever": "yes"})["flu"]["yes"] == approx(0.8, abs=1e-5)

    make(tmp_path, ROWS + "no,no\n", FLU | {"fever": BINARY})
    assert run_here("fit", kb, cwd=tmp_path).returncode == 0
    assert read_model(kb).probabilities["fever"].values == approx([7 / 11, 4 / 11], abs=1e-6)


def test_changed_data_makes_the_tables_stale(tmp_path):
    kb = make(tmp_path)
    run_here("fit", kb, cwd=tmp_path)
    make(tmp_path, ROWS.replace("yes,no", "yes,yes"))
    assert fit(read_model(kb), tmp_path).stale == ("fever",)


def test_a_handwritten_file_with_the_fitted_files_name_is_not_replaced(tmp_path):
    mine = write_kb(make(tmp_path).parent, "title: Mine\n", "fitted.yaml")
    done = run_here("fit", mine.parent, cwd=tmp_path)
    assert done.returncode != 0
    assert "fitted.yaml" in done.stderr
    assert mine.read_text() == "title: Mine\n"


def test_an_empty_column_does_not_make_a_variable_hidden(tmp_path):
    with pytest.raises(NextbestError, match=r"records flu.*empty column"):
        fitted(tmp_path, "flu,fever\n,yes\nNA,no\n")
