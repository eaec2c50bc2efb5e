"""`nextbest import` and `export`."""

import json

from nextbest.source.loader import read_model
from tests.formats.meaning import SAMPLES, meaning, read, same
from tests.support import run_here, write_kb


def test_a_network_goes_in_and_out_with_its_meaning(tmp_path):
    write_kb(tmp_path, SAMPLES[".dne"], "My Clinic.dne")
    done = run_here("import", "My Clinic.dne", cwd=tmp_path)
    folder, expected = tmp_path / "my-clinic", meaning(read(".dne", SAMPLES[".dne"]))
    assert (done.returncode, "- Findings saved in the file were left aside: smoker." in done.stdout) == (
        0,
        True,
    )
    assert "# Imported from My Clinic.dne." in (folder / "0-about.yaml").read_text("utf-8")
    assert "validation" in (folder / "5-validation.yaml").read_text("utf-8")
    assert meaning(read_model(folder)) == same(expected)

    done = run_here("export", folder, tmp_path / "out.net")
    assert (done.returncode, "- NET has no place for the sources of numbers" in done.stdout) == (0, True)
    assert meaning(read_model(tmp_path / "out.net")) == same(expected)


def test_nothing_is_overwritten_unless_asked(tmp_path):
    network, mine = (
        write_kb(tmp_path, SAMPLES[".bif"], "clinic.bif"),
        write_kb(tmp_path, "mine", "kb/0-about.yaml"),
    )
    out = write_kb(tmp_path, "mine", "out.xdsl")
    assert run_here("import", network, mine.parent).returncode == 1
    assert "--force" in run_here("export", network, out).stderr
    assert mine.read_text() == out.read_text() == "mine"
    assert run_here("export", network, out, "--force").returncode == 0
    assert "<smile" in out.read_text()


def test_a_refused_file_writes_nothing(tmp_path):
    network = write_kb(tmp_path, "continuous node weight { }", "a.net")
    done = run_here("import", network, tmp_path / "kb")
    assert (done.returncode, "'weight': it is a continuous node" in done.stderr) == (2, True)
    assert not (tmp_path / "kb").exists()


def test_both_give_their_files_and_notes_as_json(tmp_path):
    write_kb(tmp_path, SAMPLES[".dne"], "clinic.dne")
    imported = json.loads(run_here("import", "clinic.dne", "--json", cwd=tmp_path).stdout)
    assert {tmp_path / file for file in imported["files"]} == set((tmp_path / "clinic").iterdir())
    assert "Findings saved in the file were left aside: smoker." in imported["notes"]
    exported = json.loads(run_here("export", "clinic", "new/out.net", "--json", cwd=tmp_path).stdout)
    assert (tmp_path / exported["file"]).is_file()
    assert any("NET has no place" in note for note in exported["notes"])
