"""Running a command without the second that it takes to start a process and load the kernels."""

import io
import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from nextbest.cli.main import main


def run_here(*arguments, cwd="."):
    """As `run_nextbest`, in this process."""
    argv, out, err, status = ["nextbest", *map(str, arguments)], io.StringIO(), io.StringIO(), 0
    environment = patch.dict(os.environ, COLUMNS="120", NO_COLOR="1")
    with patch("sys.argv", argv), environment, chdir(cwd), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as ending:
            status = ending.code or 0
    return CompletedProcess(argv, status, out.getvalue(), err.getvalue())
