"""New environments outside the checkout, built from the last commit. These need a package index."""

import shutil
import subprocess
import sys

import pytest

from gnaslib.files import ROOT

pytestmark = pytest.mark.install


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    yield tmp_path / "clone"
    shutil.rmtree(tmp_path)  # each environment is over a gigabyte


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_reproduces_the_demo(source, clone, tmp_path):
    package, environment = f"git+{clone.as_uri()}", tmp_path / "an environment"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", clone)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run(sys.executable, "-m", "venv", environment)
    run(
        environment / "bin/python", "-m", "pip", "install", "-c", ROOT / "requirements.txt", package
    )
    shutil.rmtree(clone)
    installed = sorted(environment.rglob("gnaslib/**/*"))

    (folder := tmp_path / "my results").mkdir()
    run(environment / "bin/gnas", "reproduce", "--preset", "demo", "--cores", "2", cwd=folder)
    assert "Verdict" in (folder / "results/demo/claims.md").read_text()
    assert sorted(environment.rglob("gnaslib/**/*")) == installed, "the install folder was written"


@pytest.mark.skipif(not shutil.which("micromamba"), reason="skipped: needs micromamba")
def test_the_conda_environment_runs_the_demo(clone, tmp_path):
    prefix = ("--prefix", tmp_path / "conda")
    run("micromamba", "create", "--yes", *prefix, "-f", "environment.yml", cwd=clone)
    workflow = ("snakemake", "--cores", "2", "all", "--config", "preset=demo")
    run("micromamba", "run", *prefix, *workflow, cwd=clone)
    assert "Verdict" in (clone / "results/demo/claims.md").read_text()
