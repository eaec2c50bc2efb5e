import json

import nextbest
from tests.method.drafts import ulcer
from tests.support import run_here, write_kb

BARE = """
network bare { }
variable rain { type discrete [ 2 ] { no, yes }; }
probability ( rain ) { table 0.8, 0.2; }
"""


def health(path):
    return nextbest.load(path).model.utilities["health"].values.tolist()


def test_new_in_the_current_folder_then_the_schema(tmp_path):
    made = json.loads(run_here("new", ".", "--json", cwd=tmp_path).stdout)
    assert made["name"] == nextbest.load(tmp_path).model.name == tmp_path.name
    assert run_here("schema").stdout == (tmp_path / "nextbest.schema.json").read_text(encoding="utf-8")


def test_an_unfinished_kb_is_no_failure_unless_strict(tmp_path):
    (file := tmp_path / "bare.bif").write_text(BARE)
    done = run_here("check", file)
    assert (done.returncode, done.stdout.count("to do")) == (0, 5)
    assert "1 variable, 0 arcs, 2 numbers. Compiled:" in done.stdout
    assert "Next: Step 1." in done.stdout
    assert run_here("check", file, "--strict").returncode == 1


def test_a_failing_step_gives_1_and_names_stay_text(tmp_path):
    done = run_here(
        "check", write_kb(tmp_path, ulcer(rules={"[bold]x\x1b": {"when": "age < 0", "alert": "!"}}))
    )
    assert done.returncode == 1
    assert "[bold]x" in done.stdout
    assert "\x1b" not in done.stdout


def test_a_kb_that_does_not_load_gives_2_and_its_errors_as_json(tmp_path):
    done = run_here("check", write_kb(tmp_path, ulcer(diagnoses="ulser: [yes]")), "--json")
    (error,) = json.loads(done.stdout)["errors"]
    assert done.returncode == 2
    assert f"kb.yaml:{error['line']}: {error['message']}" in done.stderr


def test_elicit_asks_until_it_understands(tmp_path):
    file = write_kb(tmp_path, ulcer())
    done = run_here("elicit", file, "health", "--json", input="A\nperhaps\n85\nb\n=\n")
    assert "Of 1,000 people, 500 get: course: healed" in done.stderr
    assert done.stderr.count("is not a chance") == 2
    assert json.loads(done.stdout)["chances"] == {"bleed": 0, "slow": 0.63, "healed": 1}
    assert health(file) == [0, 63, 100]


def test_an_interrupted_elicit_writes_nothing_and_loses_no_answer(tmp_path):
    file = write_kb(tmp_path, ulcer())
    before, new = file.read_bytes(), ("elicit", file, "worry", "--given", "ulcer", "--given", "care")
    done = run_here(*new, input="no/wait\nYES/wait\n90%\n")
    assert (done.returncode, file.read_bytes()) == (1, before)
    resume = done.stderr.partition("add ")[2].split()
    assert run_here(*new, *resume, input="0.5\n").returncode == 0
    assert nextbest.load(file).model.utilities["worry"].values.tolist() == [[1, 0.9], [0, 0.5]]


def test_elicit_leaves_bundled_kbs_alone():
    done = run_here("elicit", "coarctation", "health")
    assert (done.returncode, "bundled" in done.stderr) == (1, True)


def test_diff_against_a_published_version(tmp_path):
    file = write_kb(tmp_path, ulcer())
    assert run_here("publish", file, cwd=tmp_path).returncode == 0
    write_kb(tmp_path, ulcer(rules="r: {when: age > 60, forbid: {care: [treat]}}"))
    done = run_here("diff", "ulcer@1", file, "--json", "--exit-code", cwd=tmp_path)
    (case,) = json.loads(done.stdout)["cases"]
    assert done.returncode == 1
    assert {"what": "treatment", "old": "treat", "new": "wait"} in case["shifts"]


def test_diff_finds_the_store_that_publish_used(tmp_path):
    file, env = write_kb(tmp_path, ulcer()), {"NEXTBEST_STORE": "elsewhere"}
    assert run_here("publish", file, cwd=tmp_path, env=env).returncode == 0
    assert "0 changes" in run_here("diff", "ulcer@1", file, cwd=tmp_path, env=env).stdout
    assert "0 changes" in run_here("diff", "robot", "robot", cwd=tmp_path, env=env).stdout
