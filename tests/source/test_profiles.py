"""Disease profiles: what the CSV files mean, and what is said of faulty ones."""

import numpy as np
import pytest
from pytest import approx

from nextbest.knowledge_base import KnowledgeBase
from nextbest.model.errors import InvalidKb, InvalidRequest
from nextbest.source.files import read_sources
from nextbest.source.loader import model_from_sources, read_model
from nextbest.source.writer import kb_files

YAML = """
name: ward
version: 1.0.0
variables:
  pain: {synonyms: [ache]}
  severity: {states: [none, mild, severe], follows: pain}
  cramp: {follows: pain}
profiles: {file: profiles.csv, default: 0.01, source: assumed}
"""
CSV = """disease,finding,state,frequency
flu,,,0.3
gout,,,0.1
cold,,,0.1
flu,fever,,90%
cold,fever,,2/10
gout,pain,,0.8
gout,severity,severe,0.6
flu,cramp,,0.5
*,severity,mild,0.2
"""


def load(csv=CSV, yaml=YAML, **files):
    texts = {"kb.yaml": yaml, "profiles.csv": csv} | {f"{name}.csv": text for name, text in files.items()}
    return model_from_sources({name: t if isinstance(t, bytes) else t.encode() for name, t in texts.items()})


def tables(model):
    return {name: distribution.table().tolist() for name, distribution in model.probabilities.items()}


def test_listed_implied_and_default_frequencies():
    model = load()
    table = {name: distribution.table() for name, distribution in model.probabilities.items()}
    assert model.diagnoses == {"disease": ("flu", "gout", "cold")}
    assert table["disease"] == approx([0.6, 0.2, 0.2])
    assert table["fever"][:, 1] == approx([0.9, 0.01, 0.2])
    assert table["pain"][:, 1] == approx([1 - 0.99 * 0.5, 0.8, 0.01])
    assert table["pain"][0, 1] * table["cramp"][0, 1, 1] == approx(0.5)
    assert table["severity"][:, 1] == approx(
        np.array([[0.79, 0.2, 0.01], [0.05, 0.2, 0.75], [0.79, 0.2, 0.01]])
    )
    assert (table["severity"][:, 0] == [1, 0, 0]).all()
    assert model.probabilities["fever"].samples[2] == 10


def test_a_follow_up_implies_its_lead_and_a_denied_lead_its_absence():
    kb = KnowledgeBase(load())
    assert kb.posteriors({"cramp": "yes"})["pain"]["yes"] == 1
    assert kb.posteriors({"pain": "no"})["severity"]["none"] == 1
    with pytest.raises(InvalidRequest, match=r"cramp = yes and pain = no"):
        kb.diagnose({"pain": "no", "cramp": "yes"})


def test_a_lead_is_as_common_as_its_follow_ups():
    model = load(CSV + "flu,pain,,0.2\n")
    assert model.probabilities["pain"].table()[0, 1] == 0.5
    assert "1 frequency of a lead rose" in model.notes[0]


def test_a_listed_absent_state_leaves_the_rest_to_the_others():
    model = load(CSV + "gout,fever,no,0.75\n")
    assert model.probabilities["fever"].table()[1] == approx([0.75, 0.25])


def test_the_absent_state_need_not_come_first():
    model = load(yaml=YAML.replace("{synonyms: [ache]}", "{states: [yes, no]}"))
    assert model.probabilities["pain"].table()[1] == approx([0.8, 0.2])
    assert (model.probabilities["cramp"].table()[:, 1] == [1, 0]).all()


@pytest.mark.parametrize(
    "csv",
    [
        CSV.replace(",", ";").replace("0.", "0,"),
        CSV.replace(",", "\t").encode("utf-16"),
        "Ward profiles\n\n" + CSV.replace("\n", "\r\n\r\n").replace("disease,", " Disease ,"),
        CSV.replace("cold,fever", "COLD, Fever") + "flu,fever,,0.9\n",
    ],
)
def test_files_as_people_save_them(csv):
    assert tables(load(csv)) == tables(load())


def test_findings_declared_in_a_file():
    findings = "finding,label,follows,synonyms\nfever,Fever,,pyrexia;hot\nrigor,,Fever,\n"
    yaml = YAML.replace("default:", "findings: findings.csv, default:")
    variables = load(yaml=yaml, findings=findings).variables
    assert variables["fever"].synonyms == ("pyrexia", "hot")
    assert variables["rigor"].parents == ("disease", "fever")
    with pytest.raises(InvalidKb, match=r"profiles.csv:11: 'fevr' is not a finding"):
        load(CSV + "gout,fevr,,0.1\n", yaml, findings=findings)
    with pytest.raises(InvalidKb, match=r"^findings.csv:4: It follows 'fevr', which is not a finding.$"):
        load(yaml=yaml, findings=findings + "sweat,,fevr,\n")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("gout,fever,,30", r":11: The frequency must be from 0 to 1"),
        ("gout,fever,,3/0", "not '3/0'"),
        ("gout,fever,,", "not ''"),
        ("gout,fever,,0,3", "5 values for 4 columns"),
        ("flu,fever,,0.5", "Line 5 gives another frequency"),
        ("gout,severity,mild,0.6", "sum to 1.2"),
        ("gout,severity,,0.1", "must name a state of severity"),
        ("gout,severity,bad,0.1", "'bad' is not a state of severity"),
        (",fever,,0.1", "names no disease"),
        ("mumps,,,many", "not 'many'"),
        ("mumps,fever,,0.1", "these need one too: mumps"),
    ],
)
def test_a_faulty_row(row, message):
    with pytest.raises(InvalidKb, match=message) as raised:
        load(CSV + row)
    assert len(raised.value.problems) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("file: profiles.csv", "file: other.csv", "There is no file 'other.csv'"),
        ("file: profiles.csv", "file: profiles.xlsx", "Save it as CSV"),
        ("cramp: {follows: pain}", "cramp: {follows: pian}", "'pian' is not a variable"),
        ("{synonyms: [ache]}", "{follows: cramp}", "form a cycle"),
        ("{synonyms: [ache]}", "{parents: [fever]}", "and on no more"),
        ("variables:", "variables:\n  disease: {states: [flu, gout]}", "'cold' is not a state of disease"),
        (
            "profiles:",
            "probabilities: {fever: {table: {no: 1}}}\nprofiles:",
            "give its probabilities already",
        ),
    ],
)
def test_a_faulty_entry(old, new, message):
    with pytest.raises(InvalidKb, match=message):
        load(yaml=YAML.replace(old, new))


def test_written_as_tables_it_reads_back_and_a_follow_up_is_checked():
    files = {name: text.encode() for name, text in kb_files(load()).items()}
    assert tables(model_from_sources(files)) == tables(load())
    causal = "1-causal-model.yaml"
    wrong = files[causal]
    wrong = (
        wrong[: wrong.index(b"  fever:")]
        + b"  fever: {states: [no, yes], parents: [disease], follows: disease}"
    )
    with pytest.raises(InvalidKb, match="must make 'no' certain"):
        model_from_sources(files | {causal: wrong})


def test_the_table_is_one_of_the_sources_and_counts_towards_the_digest(tmp_path):
    for name, text in {"kb.yaml": YAML, "profiles.csv": CSV, "patients.csv": "secret"}.items():
        (tmp_path / name).write_text(text)
    assert set(read_sources(tmp_path)) == {"kb.yaml", "profiles.csv"}
    before = read_model(tmp_path).digest
    (tmp_path / "profiles.csv").write_text(CSV.replace("90%", "80%"))
    assert read_model(tmp_path).digest != before


@pytest.mark.parametrize(
    "spelling", ["Sore throat", "sore-throat.", "SoreThroat", "\uff53ore throat", "sore  throat\u200b"]
)
def test_case_spacing_and_punctuation_make_no_new_name(spelling):
    model = load(f"{CSV}flu,sore_throat,,0.4\nCold.,{spelling},,0.7\n")
    assert model.variables.keys() - load().variables.keys() == {"sore_throat"}
    assert model.probabilities["sore_throat"].table()[:, 1] == approx([0.4, 0.01, 0.7])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        *((f"gout,{slip},,0.1", f":11: '{slip}' is one letter from 'fever'") for slip in ("fevr", "fevers")),
        *((f"gout,{slip},,0.1", f":11: '{slip}' is one letter from 'fever'") for slip in ("fveer", "fevor")),
        ("cold,pian,,0.1", "'pian' is one letter from 'pain'.*declare it under `variables`"),
        ("flu,coughing,,0.1\ncold,couhging,,0.1", ":12: 'couhging' is one letter from 'coughing'"),
        ("cold,Ache,,0.1", "'Ache' is a label or a synonym of pain"),
        ("goutt,fever,,0.1", "'goutt' is one letter from 'gout'.*another disease"),
    ],
)
def test_a_likely_slip_declares_nothing(rows, message):
    with pytest.raises(InvalidKb, match=message) as raised:
        load(CSV + rows)
    assert len(raised.value.problems) == 1


@pytest.mark.parametrize(
    "names",
    [
        "CD4+|CD4-|CD4",
        "t>38|t<38",
        "grade 1.2|grade 12|grade 1-2",
        "hepatitis B|hepatitisC",
        "afebrile|febrile",
    ],
)
def test_names_that_are_alike_and_mean_different_things(names):
    rows = (
        f"{disease},{name},,0.5\n"
        for disease, name in zip(("flu", "gout", "cold"), names.split("|"), strict=False)
    )
    assert load(CSV + "".join(rows)).variables.keys() - load().variables.keys() == set(names.split("|"))


def test_a_near_miss_stands_if_declared_or_listed_beside_the_other_and_is_noted_if_repeated():
    rows = "flu,dysphagia,,0.1\ngout,dysphasia,,0.2\n"
    declared = YAML.replace("variables:", "variables:\n  dysphasia: {}\n  dysphagia: {}")
    for model in (load(CSV + rows, declared), load(CSV + rows.replace("gout", "flu"))):
        assert {"dysphagia", "dysphasia"} <= model.variables.keys() and not model.notes
    (note,) = load(CSV + "flu,pian,,0.1\ncold,pian,,0.1\n").notes
    assert note.startswith("profiles.csv:11: 'pian' is one letter from 'pain'.")


def test_the_findings_file_does_not_declare_a_name_twice_by_spelling_it_otherwise():
    yaml = YAML.replace("default:", "findings: findings.csv, default:")
    assert load(yaml=yaml, findings="finding,label\nfever,\nPain,Sore\n").variables["pain"].label == "Sore"
    with pytest.raises(InvalidKb, match=r"findings.csv:3: 'Fever\.' is listed twice"):
        load(yaml=yaml, findings="finding\nfever\nFever.\n")
