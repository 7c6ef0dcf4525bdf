"""Stop real jobs in every way, again and again, and finish them."""

import json
import os
import resource
import signal
import subprocess
import sys

import psutil
import pytest

from gnaslib.experiments.plan import Plan
from gnaslib.files import ROOT
from tests.conftest import TINY, configure, snakemake, snakemake_command, wait_for
from tests.jobs.test_jobs import DATASET, NAME, carry_out

LONG = TINY | {
    "threads": 2,
    "search": {"blocks": 70, "architectures": 4, "lag": 4},
    "training": {"public": {"epochs": 25}},
    "evaluation": {"runs": 60},
}
PLAN = Plan("demo", LONG)
SEARCH, EVALUATION = PLAN.block_search(), PLAN.winner(NAME, "public")


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("whole"))
        return {job: carry_out(PLAN, job) for job in (SEARCH, EVALUATION)}


@pytest.fixture(autouse=True)
def prepared(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    DATASET.save(tmp_path / "graph.npz")
    carry_out(PLAN, PLAN.statistics(NAME))


def journal(job):
    path = PLAN.folder / "journals" / f"{job.name}.jsonl"
    return path.read_bytes().split(b"\n")[:-1] if path.exists() else []


def launch(command, room=None):
    """`room` is the size at which a file fills the disk."""

    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it
        if room:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    return psutil.Popen(command, preexec_fn=prepare, **options)


def start(job, threads=2, **options):
    script = ROOT / "scripts" / ("search.py" if job.folder == "searches" else "evaluate.py")
    settings = ["--preset", "demo", "--overrides", json.dumps(LONG), "--threads", str(threads)]
    return launch(
        [sys.executable, script, *settings, "--job", job.name, "--graph", "graph.npz"], **options
    )


def interrupt(process, job, stop):
    """Let `process` add to the journal, stop it, and check that nothing of it is left or lost."""
    before = journal(job)
    wait_for(lambda: len(journal(job)) >= len(before) + 4)
    children, seen = process.children(recursive=True), journal(job)
    workers = [child for child in children if "--multiprocessing-fork" in child.cmdline()]
    assert len(workers) == 2
    stop(process, workers)
    message = process.communicate()[1]
    wait_for(
        lambda: not any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in children)
    )
    assert process.returncode != 0 and not PLAN.is_finished(job)
    assert journal(job)[: len(seen)] == seen and seen[: len(before)] == before
    return message


def ctrl_c(process, _):
    os.killpg(process.pid, signal.SIGINT)


def finish(job):
    entries = carry_out(PLAN, job)
    assert len(journal(job)) == len(entries) + 2  # a header, an origin, and nothing done twice
    return entries


def test_a_search_survives_every_kind_of_stop(uninterrupted):
    assert "Traceback" not in interrupt(start(SEARCH), SEARCH, ctrl_c)
    interrupt(start(SEARCH), SEARCH, lambda process, _: process.terminate())  # as at a walltime
    interrupt(start(SEARCH), SEARCH, lambda process, _: process.kill())
    assert "A worker died" in interrupt(start(SEARCH), SEARCH, lambda _, workers: workers[0].kill())

    room = len(b"\n".join(journal(SEARCH))) + 400  # ends in the middle of a line
    full = start(SEARCH, 1, room=room)
    assert "Cannot write" in full.communicate()[1] and not PLAN.is_finished(SEARCH)

    assert finish(SEARCH) == uninterrupted[SEARCH]


def test_an_evaluation_resumes_run_by_run(uninterrupted):
    carry_out(PLAN, EVALUATION.parents["search"])
    interrupt(start(EVALUATION), EVALUATION, lambda process, _: process.kill())
    assert finish(EVALUATION) == uninterrupted[EVALUATION]


def test_the_next_call_goes_on_after_snakemake_itself_is_stopped(tmp_path, uninterrupted):
    configure(tmp_path, LONG)
    target = PLAN.folder / SEARCH.path
    for stop in (ctrl_c, lambda process, _: os.killpg(process.pid, signal.SIGKILL)):
        interrupt(launch(snakemake_command("--cores", 2, target)), SEARCH, stop)
    assert "resuming after" in snakemake(tmp_path, target)
    assert finish(SEARCH) == uninterrupted[SEARCH]
