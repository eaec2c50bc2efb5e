"""What tests in every folder need."""

import io
import os
import shutil
import subprocess
import sys
import sysconfig
import textwrap
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("NEXTBEST_SHARED") or ROOT.parent / "shared").resolve()
"""Other people's models, patient data and known answers, which are not part of the repository."""

_SCRIPTS = sysconfig.get_path("scripts")
NEXTBEST = shutil.which("nextbest", path=_SCRIPTS) or "nextbest"
"""The command that is installed beside the Python that runs the tests."""
_PLAIN_OUTPUT = {"COLUMNS": "120", "NO_COLOR": "1", "PYTHONUTF8": "1"}


def require(ok, reason):
    """Skip the test where something from outside is missing. CI installs it all, so there it fails."""
    if ok:
        return
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def program(name):
    """The path of another program, which the test cannot do without."""
    path = shutil.which(name, path=_SCRIPTS) or shutil.which(name)
    require(path, f"{name} is not on PATH")
    return path


def run_nextbest(*arguments, input=None, cwd=None, env=None, timeout=300):
    """Run the command as a user would, with `env` added. The result has `returncode`, `stdout`, `stderr`."""
    done = subprocess.run(
        [NEXTBEST, *map(str, arguments)],
        input=input or "",
        cwd=cwd,
        env=os.environ | _PLAIN_OUTPUT | (env or {}),
        timeout=timeout,
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_here(*arguments, input="", cwd=".", env=None):
    """As `run_nextbest` but in this process, which spares the second that starting one takes."""
    from nextbest.cli.main import main

    argv, status = ["nextbest", *map(str, arguments)], 0
    streams = {"stdin": io.StringIO(input), "stdout": io.StringIO(), "stderr": io.StringIO()}
    environment = patch.dict(os.environ, _PLAIN_OUTPUT | (env or {}))
    untuned = patch("nextbest.cli.main._spare_the_processor")  # Its settings would outlast the command.
    with patch.multiple(sys, argv=argv, **streams), environment, chdir(cwd), untuned:
        try:
            main()
        except SystemExit as ending:
            status = ending.code or 0
    out, err = streams["stdout"].getvalue(), streams["stderr"].getvalue()
    return subprocess.CompletedProcess(argv, status, out, err)


def write_kb(folder, source, file="kb.yaml"):
    """Write a KB file and give its path.

    `source` is YAML text, which may be indented, or a dict, which gets a name and a version if it has none.
    """
    if isinstance(source, str):
        text = textwrap.dedent(source)
    else:
        text = yaml.safe_dump({"name": "example", "version": "1.0.0"} | source, sort_keys=False)
    path = Path(folder) / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
