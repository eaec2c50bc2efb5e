"""The built wheel, installed apart from the checkout and run from another folder."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx
import pytest

from tests.serving import serving
from tests.support import ROOT, program


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `bin` and `site-packages` folders of a new environment that holds the wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    (wheel,), prefix = folder.glob("*.whl"), folder / "venv"
    venv.create(prefix, symlinks=True)
    run(program("uv"), "pip", "install", "--offline", "--no-deps", "--python", prefix, wheel, cwd=folder)
    paths = sysconfig.get_paths("venv", vars={"base": prefix, "platbase": prefix})
    # This lends it the dependencies. The .pth file that points to the checkout is not read from there.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return Path(paths["scripts"]), Path(paths["purelib"])


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in found}


def lend_kernels(package):
    """The checkout's, to spare compiling them again. Numba knows a source by its size and time."""
    checkout = ROOT / "service" / "nextbest"
    for source in checkout.rglob("*.py"):
        shutil.copystat(source, package / source.relative_to(checkout))
    for kernel in checkout.rglob("__pycache__/*.nb[ic]"):
        (copy := package / kernel.relative_to(checkout)).parent.mkdir(exist_ok=True)
        shutil.copy(kernel, copy)


def test_it_holds_every_file_of_the_package(installed, tmp_path):
    scripts, packages = installed
    origins = "import nextbest, nextbest_client as c; print(nextbest.__file__, c.__file__, sep='\\n')"
    for origin in run(scripts / "python", "-c", origins, cwd=tmp_path).splitlines():
        assert Path(origin).is_relative_to(packages)
    assert files(ROOT / "service" / "nextbest") <= files(packages / "nextbest")
    assert files(ROOT / "kb") == files(packages / "nextbest" / "kb")


def test_it_serves_the_bundled_kbs_and_the_console(installed, tmp_path):
    lend_kernels(installed[1] / "nextbest")
    with serving(command=[installed[0] / "nextbest"], cwd=tmp_path) as server:
        names = [summary.kb.name for summary in server.call("ListKbs").kbs]
        assert sorted(names) == sorted(folder.name for folder in (ROOT / "kb").iterdir() if folder.is_dir())
        for name in names:
            assert server.call("Consult", {"kb": name}).kb.name == name
        assert "<html" in server.call("GetReport", {"kb": "coronary"}).html
        console = ROOT / "clients" / "web"
        for path in files(console):
            page = httpx.get(f"{server.http}/{path.as_posix()}", trust_env=False)
            assert page.content == (console / path).read_bytes()
        assert httpx.get(server.http, trust_env=False).content == (console / "index.html").read_bytes()
