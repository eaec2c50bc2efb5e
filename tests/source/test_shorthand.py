"""Multiple choices, `questions` and `misdiagnosis`, as a KB's author writes them."""

import json

import pytest

import nextbest
from nextbest.method.diff.changes import model_changes
from nextbest.method.validate import validate
from nextbest.model.adjusting import adjusted
from nextbest.model.errors import InvalidKb, InvalidRequest
from nextbest.server.describe import describe
from nextbest.source.datasets.locate import BadData
from nextbest.source.datasets.records import read_dataset
from nextbest.source.loader import model_from_sources, read_model
from nextbest.source.writer import kb_files
from nextbest_client.request import consult_request
from tests.support import run_here, write_kb

KB = """
name: aches
version: 1.0.0
variables:
  cause: {states: [strain, infarct]}
  site: {label: Site, choices: [arm, chest, "12"], labels: {arm: left arm}, parents: [cause]}
  sweat: {states: [no, yes], parents: [cause]}
  enzyme: {states: [no, yes], parents: [cause]}
  hidden: {states: [no, yes]}
diagnoses: {cause: [strain, infarct]}
tests:
  assay: {reveals: [enzyme], cost: 400}
questions: {cost: 2, costs: {site: 3}, except: [hidden], source: assumed}
misdiagnosis: {cost: 100, costs: {infarct: 5000}, source: assumed}
scale: {cost_per_utility: 2}
probabilities:
  cause: {table: {strain: 0.99, infarct: 0.01}}
  hidden: {table: {no: 0.5, yes: 0.5}}
  site.arm: &rare {given: [cause], table: {strain: {no: 0.9, yes: 0.1}, infarct: {no: 0.2, yes: 0.8}}}
  site.chest: {given: [cause], table: {strain: {no: 0.5, yes: 0.5}, infarct: {no: 0.1, yes: 0.9}}}
  site.12: {given: [cause], table: {strain: {no: 0.5, yes: 0.5}, infarct: {no: 0.5, yes: 0.5}}}
  sweat: *rare
  enzyme: *rare
datasets:
  visits:
    file: visits.csv
    columns: {where: {variable: site, codes: {A: arm, "0": none}}, first: {presenting: true}}
"""


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    return nextbest.load(write_kb(tmp_path_factory.mktemp("aches"), KB))


def odds(kb, **findings):
    posterior = kb.posteriors(findings)["cause"]
    return posterior["infarct"] / posterior["strain"] * 99


@pytest.mark.parametrize("answer", [["arm"], ("ARM", "arm"), "arm", "Left arm;", ["arm", 12.0], "12; arm"])
def test_a_choice_that_is_not_listed_is_denied(kb, answer):
    assert odds(kb, site=answer) == pytest.approx(0.8 / 0.1 * 0.1 / 0.5)


def test_no_choice_is_a_finding_and_no_answer_is_not(kb):
    assert odds(kb, site=[]) == odds(kb, site="None") == pytest.approx(0.2 / 0.9 * 0.1 / 0.5)
    assert odds(kb, site=None) == odds(kb, site="") == pytest.approx(1)
    assert odds(kb, **{"site.arm": True}) == pytest.approx(8)


@pytest.mark.parametrize(
    ("findings", "message"),
    [
        ({"site": ["leg"]}, "site has no choice 'leg'. Valid: arm, chest, 12."),
        ({"site": "none;arm"}, "cannot be both none and something else"),
        ({"site": True}, "takes a list of choices"),
        ({"site": ["arm"], "site.arm": "no"}, "given twice"),
        ({"site": ["arm"], "site.arm": False}, "given twice"),
    ],
)
def test_a_bad_answer_is_refused(kb, findings, message):
    with pytest.raises(InvalidRequest, match=message):
        kb.posteriors(findings)


def test_every_finding_without_a_test_is_a_question(kb):
    assert {name: (test.reveals, test.cost, test.question) for name, test in kb.model.tests.items()} == {
        "site": (("site.arm", "site.chest", "site.12"), 3, True),
        "sweat": (("sweat",), 2, True),
        "assay": (("enzyme",), 400, False),
    }


def test_a_grave_condition_is_ruled_out_before_a_likelier_mild_one_is_accepted(kb, tmp_path):
    response = kb.consult()
    assert [option.expected_utility for option in response.treatment.options] == pytest.approx([-25, -49.5])
    assert response.workup.next
    alike = nextbest.load(write_kb(tmp_path, KB.replace("infarct: 5000", "infarct: 100")))
    assert not alike.consult().workup.next
    assert not kb.consult({"site": [], "sweat": "no"}).workup.next


def test_the_cost_of_a_mistake_is_money_and_may_be_a_parameter(tmp_path):
    grave = "parameters: {grave: {value: 5000, interval: [2000, 9000]}}\n"
    model = read_model(write_kb(tmp_path, KB.replace("infarct: 5000", "infarct: grave") + grave))
    expected = [[0, -25], [-750, 0]]
    for each in (model, model_from_sources({name: text.encode() for name, text in kb_files(model).items()})):
        assert adjusted(each, {"grave": 3000}, 4).utilities["misdiagnosis"].values.tolist() == expected


def test_the_interview_takes_all_choices_in_one_reply(tmp_path):
    path = write_kb(tmp_path, KB)
    done = run_here("ask", path, "sweat=yes", "-i", "--json", input="leg\narm; chest\nstop\n")
    assert done.stderr.count("Site [none, or any of") == 2 and "no choice 'leg'" in done.stderr
    assert json.loads(done.stdout)["diagnosis"]["differential"][0]["probability"] == pytest.approx(
        115.2 / 214.2
    )


def test_a_front_end_is_told_what_is_a_question_and_what_takes_a_list(kb):
    described = describe(kb)
    (site,) = described.multiple_choices
    assert (site.label, list(site.choice_labels)) == ("Site", ["left arm", "chest", "12"])
    assert [v.name for v in described.variables if v.choice_of == "site"] == list(site.ticks)
    assert [test.name for test in described.tests if test.question] == ["site", "sweat"]
    sent = kb.answer(consult_request("aches", {"site": ["arm"]}))
    assert sent.diagnosis == kb.consult({"site": "arm"}).diagnosis


def test_it_is_written_back_unchanged(kb):
    files = {name: text.encode() for name, text in kb_files(kb.model).items()}
    assert not model_changes(kb.model, model_from_sources(files))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("choices: [arm,", "states: [a], choices: [arm,"), "has no `states`"),
        (("labels: {arm:", "labels: {leg:"), "'leg' is not a choice of site"),
        (("except: [hidden]", "except: [hiden]"), "'hiden' is not a variable"),
        (("costs: {site:", "costs: {enzyme:"), "not a finding that is asked about"),
        (("assay:", "sweat:"), "Rename the test"),
        (("infarct: 5000", "stroke: 5000"), "'stroke' is not a state of cause"),
        (("infarct]}\ntests", "infarct], hidden: [yes]}\ntests"), "Say with `of`"),
        (("A: arm", "A: leg"), "no choice of site called 'leg'"),
    ],
)
def test_a_slip_is_one_fault(tmp_path, change, message):
    with pytest.raises(InvalidKb, match=message) as refusal:
        read_model(write_kb(tmp_path, KB.replace(*change)))
    assert len(refusal.value.problems) == 1


def test_the_replay_starts_from_the_complaint_and_lists_the_costliest_miss_first(kb, tmp_path):
    rows = [
        "where,0,no,infarct",
        "where,0,no,strain",
        *["sweat,A;chest,yes,strain"] * 2,
        "sweat,A;chest,yes,infarct",
    ]
    (tmp_path / "visits.csv").write_text("\n".join(["first,where,sweat,cause", *rows]))
    (result,) = validate(kb, tmp_path).datasets
    assert result.replay.ordered["site"] == 3 / 5
    assert [(m.state, m.missed, m.rows, m.taken_for, m.cost) for m in result.replay.misses] == [
        ("infarct", 1, 2, {"strain": 1}, 5000),
        ("strain", 2, 3, {"infarct": 2}, 100),
    ]


def test_a_cell_joins_its_choices_with_semicolons(kb, tmp_path):
    (tmp_path / "visits.csv").write_text("first,where,sweat\nsweat,A; Chest,yes\nwhere,0,no\n,?,no\n")
    first, second, third = read_dataset(kb.model, "visits", tmp_path).rows
    assert first.findings == {"site.arm": "yes", "site.chest": "yes", "site.12": "no", "sweat": "yes"}
    assert set(second.findings.values()) == {"no"} and len(second.findings) == 4
    assert third.findings == {"sweat": "no"}
    assert [len(row.presenting) for row in (first, second, third)] == [1, 3, 0]


@pytest.mark.parametrize(("row", "message"), [(",leg", "no choice 'leg'"), ("itch,A", "'itch' names no")])
def test_a_bad_cell_is_named(kb, tmp_path, row, message):
    (tmp_path / "visits.csv").write_text(f"first,where\n{row}\n")
    with pytest.raises(BadData, match=f"row 2, column .*{message}"):
        read_dataset(kb.model, "visits", tmp_path)
