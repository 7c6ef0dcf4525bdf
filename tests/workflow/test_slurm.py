"""The demo through a real one-node Slurm, with one job cut off by its walltime."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from gnaslib.experiments.plan import Plan
from gnaslib.files import ROOT
from tests.conftest import snakemake_command, wait_for
from tests.jobs.test_jobs import carry_out

TOOLS = ("slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare")
PLAN = Plan("demo")
VICTIM = PLAN.progressions("dqn_printed")[0]


def freeze_in_mid_search(journal):
    """A frozen job overruns its walltime however fast the machine is."""

    def scripts():
        commands = ((p, p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"]))
        return [process for process, words in commands if VICTIM.name in words]

    wait_for(scripts, seconds=900)
    wait_for(lambda: journal.exists() and len(journal.read_bytes().splitlines()) > 3)
    for process in scripts():
        process.suspend()


@pytest.mark.slurm
@pytest.mark.skipif(os.geteuid() != 0, reason="skipped: starting Slurm needs root")
@pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"skipped: needs {', '.join(TOOLS)}")
def test_the_demo_runs_through_slurm_and_resumes_after_a_walltime(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workflow = snakemake_command(
        *("all", "--profile", ROOT / "workflow/profiles/slurm", "--config", "preset=demo"),
        *("--set-resources", "search:runtime=1", "--slurm-init-seconds-before-status-checks", 2),
        *("--default-resources", "slurm_partition=main", "--seconds-between-status-checks", 2),
    )
    with tempfile.TemporaryDirectory() as state, Path("output").open("w") as output:
        Path(state).chmod(0o755)  # munge insists that all can reach its socket
        command = [Path(__file__).with_name("with-slurm.sh"), state, *workflow]
        with subprocess.Popen(command, stdout=output, stderr=output) as run:
            freeze_in_mid_search(PLAN.folder / "journals" / f"{VICTIM.name}.jsonl")
        controller = Path(state, "slurmctld.log").read_text()

    printed = Path("output").read_text()
    assert run.returncode == 0, printed
    assert "Time limit exhausted" in controller and "TIMEOUT" in printed
    assert "localrule prepare" in printed and "localrule evaluate_small" in printed
    assert "resuming after" in Path(f"logs/demo/searches/{VICTIM.name}.log").read_text()
    assert (PLAN.folder / "claims.md").exists()

    resumed = carry_out(PLAN, VICTIM)
    shutil.rmtree(PLAN.folder)
    assert carry_out(PLAN, VICTIM) == resumed
