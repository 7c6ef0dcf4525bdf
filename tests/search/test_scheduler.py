import json
from random import Random

import pytest

from benchmarks.stopping import utilisation
from gnaslib.search.dqn import AgentSettings, Dqn
from gnaslib.search.scheduler import run_search
from gnaslib.search.strategy import RandomSearch
from tests.search.test_dqn import Toy, reward

BUDGET = 80


class Bench:
    """A problem, a log, and workers that finish in a random order."""

    text = key = staticmethod(json.dumps)

    def __init__(self, seed, entries=()):
        self.rng, self.jobs, self.trained = Random(seed), {}, []
        self.entries = list(entries)
        self.append = self.entries.append

    def parse(self, text):
        return tuple(map(tuple, json.loads(text)))

    def job(self, code, earlier):
        return {"reward": reward(code), "knew": len(earlier)}

    def submit(self, ticket, job):
        self.jobs[ticket] = job
        self.trained.append(ticket)

    def next_finished(self):
        ticket = self.rng.choice(sorted(self.jobs))
        return ticket, self.jobs.pop(ticket)

    def run(self, lag=8, seed=0):
        return list(run_search(Dqn(Toy(), BUDGET, seed, AgentSettings()), self, self, self, lag))


@pytest.mark.parametrize("lag", [1, 8, 200])
def test_the_order_of_finishing_changes_nothing(lag):
    trials = Bench(0).run(lag)
    assert trials == Bench(1).run(lag)
    assert [trial["step"] for trial in trials] == list(range(BUDGET))
    assert all(t["knew"] == max(0, t["step"] - lag + 1) for t in trials if "knew" in t)


@pytest.mark.parametrize("kept", [1, 30, 70, BUDGET])
def test_a_resumed_search_repeats_nothing_and_ends_the_same(kept):
    whole = Bench(0)
    trials, resumed = whole.run(), Bench(1, whole.entries[:kept])
    assert resumed.run() == trials
    assert not set(resumed.trained) & {entry["step"] for entry in whole.entries[:kept]}


def test_logged_candidates_stand_even_if_the_agent_would_now_choose_others():
    whole = Bench(0)
    first = whole.run()[:20]
    resumed = Bench(0, [entry for entry in whole.entries if entry["step"] < 20]).run(seed=1)
    assert [trial["code"] for trial in resumed[:20]] == [trial["code"] for trial in first]


def test_a_repeated_candidate_counts_as_a_step_and_reuses_its_reward():
    bench = Bench(0)
    trials = bench.run()
    repeats = [trial for trial in trials if "repeat_of" in trial]
    assert repeats and len(bench.trained) == len({t["code"] for t in trials}) == BUDGET - len(
        repeats
    )
    assert all(trial["reward"] == trials[trial["repeat_of"]]["reward"] for trial in repeats)


def test_out_of_order_every_result_is_known_at_once_and_the_search_can_end():
    bench = Bench(0)
    bench.job = lambda code, told: Bench.job(bench, code, told) if len(told) < 40 else None
    trials = list(run_search(RandomSearch(Toy(), BUDGET, 0), bench, bench, bench, 4, False))
    steps = [trial["step"] for trial in trials]
    assert steps != sorted(steps) == list(range(43)) and not bench.jobs


def test_recorded_trials_keep_eight_cores_busy():
    assert {row["Cores"]: row["Busy, %"] for row in utilisation()}[8] > 95
