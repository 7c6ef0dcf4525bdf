"""What the rules share. A result's path names its preset, so a path alone says what to run."""

import json
import math
import re
import shlex

from snakemake.settings.types import DeploymentMethod

from gnaslib.data.catalog import lookup
from gnaslib.data.download import local_files
from gnaslib.errors import GnasError
from gnaslib.experiments import cost
from gnaslib.experiments.artefacts import FIGURES, PAGES, TABLES, available, records_of
from gnaslib.experiments.config import BASE_PRESET, CONFIG, preset_files, preset_names
from gnaslib.experiments.estimate import estimate_table
from gnaslib.experiments.plan import Plan
from gnaslib.files import PACKAGE, ROOT

SMALL_JOB_SECONDS = 30  # an evaluation this short is not worth a place in a cluster's queue
LONGEST_MINUTES = 12 * 60  # a longer job is cut off, and its retry resumes

OVERRIDES = {key: value for key, value in config.items() if key != "preset"}
try:
    PLAN = Plan(config.get("preset", BASE_PRESET), OVERRIDES)
    PLANS = {PLAN.preset: PLAN} | {
        name: Plan(name, OVERRIDES) for name in preset_names() if name != PLAN.preset
    }
    # Nothing can make a record that exists, so Snakemake treats it as a source file. It is never
    # rebuilt or deleted, whatever the file times or flags, and it needs no dataset.
    UNFINISHED = {
        f"{plan.preset}/{job.folder}/{job.name}": (plan, job)
        for plan in PLANS.values()
        for job in plan.jobs.values()
        if not plan.is_finished(job)
    }
    RAW_FILES = {job.dataset: local_files(lookup(job.dataset)) for _, job in UNFINISHED.values()}
except GnasError as error:
    sys.exit(f"Error: {error.message}")
FOLDERS = {plan.output_folder.relative_to("results").as_posix(): plan for plan in PLANS.values()}


def any_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def command(name):
    """The command that runs a script, on Snakemake's own Python unless jobs get a conda one."""
    isolated = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    python, path = "python" if isolated else sys.executable, ROOT / "scripts" / f"{name}.py"
    # A cluster's modules may supply libraries through PYTHONPATH, so what is there stays.
    packages = shlex.quote(str(PACKAGE.parent)) + '"${PYTHONPATH:+:$PYTHONPATH}"'
    return f"env PYTHONPATH={packages} {shlex.join([python, str(path)])}"


def plan_options(plan):
    return shlex.join(["--preset", plan.preset, "--overrides", json.dumps(OVERRIDES)])


def paths(plan, jobs):
    return [str(plan.folder / job.path) for job in jobs]


def announce_cost():
    records = [job.wildcards.get("record") for job in workflow.dag.needrun_jobs()]
    jobs = [UNFINISHED[record] for record in records if record]
    if jobs and workflow.is_main_process:
        cores = workflow.resource_settings.cores or PLAN.config["threads"]
        logger.info(estimate_table([job for _, job in jobs], min(cores, PLAN.config["threads"])))


# Datasets


def graph_path(dataset):
    return f"resources/graphs/{dataset}/{PLAN.statistics(dataset).name}.npz"


def raw_files_at_hand(wildcards):
    return [str(path) for path in RAW_FILES[wildcards.dataset].values() if path.exists()]


# Records


def unfinished(folder, small=None):
    """A pattern for the records of one folder that are still to be made."""
    return any_of(
        record
        for record, (_, job) in UNFINISHED.items()
        if job.folder == folder and small in (None, is_small(job))
    )


def is_small(job):
    on_cpu = job.settings.get("device") != "cuda"
    return on_cpu and cost.estimate(job).core_seconds < SMALL_JOB_SECONDS


def job_inputs(wildcards):
    plan, job = UNFINISHED[wildcards.record]
    inputs = {"graph": graph_path(job.dataset), "parents": paths(plan, job.parents.values())}
    if set(workflow.dag_settings.targets) <= {"all"}:
        # Every dataset is checked before any search starts, so a bad one fails the run at once.
        needed = {
            other.dataset for other in plan.paper_jobs.values() if not plan.is_finished(other)
        }
        inputs["all_graphs"] = [graph_path(dataset) for dataset in sorted(needed)]
    return inputs


def job_options(wildcards):
    plan, job = UNFINISHED[wildcards.record]
    return f"{plan_options(plan)} --job {job.name}"


def job_threads(wildcards):
    plan, job = UNFINISHED[wildcards.record]
    return job.settings.get("cores", plan.config["threads"])


def job_memory(wildcards, threads, attempt):
    estimate = cost.estimate(UNFINISHED[wildcards.record][1])
    return round(estimate.memory_mb(threads) * (1 + attempt / 4))


def job_minutes(wildcards, threads, attempt):
    minutes = cost.estimate(UNFINISHED[wildcards.record][1]).core_seconds / 60 / threads
    return min(math.ceil((5 + 2 * minutes) * attempt), LONGEST_MINUTES)


def job_gpus(wildcards):
    return 1 if UNFINISHED[wildcards.record][1].settings["device"] == "cuda" else None


# Tables, figures and pages


def all_artefacts(of_fit=False):
    folder = PLAN.output_folder
    return [
        *(f"{folder}/tables/{name}.csv" for name in available(PLAN, TABLES, of_fit)),
        *(f"{folder}/figures/{name}.pdf" for name in available(PLAN, FIGURES, of_fit)),
        *(f"{folder}/{name}.md" for name in available(PLAN, PAGES, of_fit)),
    ]


def artefact_inputs(wildcards):
    plan, name = FOLDERS[wildcards.folder], wildcards.name
    jobs = records_of(plan, name)
    if jobs is None:
        sys.exit(
            f"Error: {name} needs a dataset or a job that the settings of '{plan.preset}' leave out."
        )
    reporting = PACKAGE / "reporting"
    code = [*reporting.glob("*.py"), *reporting.glob(f"*/{name}.py")]
    settings = [*preset_files(plan.preset), CONFIG / "baselines.yaml", CONFIG / "quoted.yaml"]
    return {
        "records": paths(plan, jobs),
        "code": sorted(map(str, code)),
        "settings": [*map(str, settings), *map(str, workflow.configfiles)],
    }


def artefact_options(wildcards):
    return f"{wildcards.name} {plan_options(FOLDERS[wildcards.folder])}"
