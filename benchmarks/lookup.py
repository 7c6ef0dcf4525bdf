"""The strategies on NAS-Bench-Graph's tables, rewarded by validation score."""

import statistics
from collections.abc import Hashable, Iterator
from functools import cache
from random import Random

from nas_bench_graph import Arch, gnn_list, light_read

from gnaslib.engine.model import training_arithmetic
from gnaslib.records import Json
from gnaslib.search.dqn import AgentSettings, Dqn
from gnaslib.search.evolution import Evolution
from gnaslib.search.strategy import Strategy
from gnaslib.space.spaces import Code, Space

TABLES = ("cora", "citeseer", "pubmed", "cs", "physics", "photo", "computers", "arxiv")
QUERIES, SEEDS = 250, range(20)


@cache
def architecture_number(code: Code) -> int:
    """The benchmark's own, which is equal for codes that describe one model."""
    return Arch([source for _, source in code], [gnn_list[kind] for kind, _ in code]).valid_hash()


class LookupSpace(Space):
    """Four layers, each with a kind and the earlier state that it reads."""

    min_length = max_length = 4

    def field_sizes(self, position: int) -> tuple[int, ...]:
        return len(gnn_list), position + 1

    def key(self, code: Code) -> Hashable:
        return architecture_number(code)


def best_found(strategy: Strategy, rewards: dict[int, float]) -> float:
    """Every proposal is a query, even one that repeats another."""
    best = 0.0
    for step in range(strategy.budget):
        code = strategy.ask(step)
        reward = rewards.get(architecture_number(code), 0.0)  # four skips are no model
        strategy.tell(step, code, reward)
        best = max(best, reward)
    return best


def lookups(seeds: range = SEEDS) -> Iterator[Json]:
    space = LookupSpace()
    agent = AgentSettings(target_every=QUERIES // 15)  # as often in all as in the paper
    for name in TABLES:
        rewards = {number: float(row["valid_perf"]) for number, row in light_read(name).items()}
        scores = list(rewards.values())
        with training_arithmetic():
            found = {
                # Without replacement, over distinct architectures: random search at its best.
                **{
                    f"Random, {count}": [max(Random(seed).sample(scores, count)) for seed in seeds]
                    for count in (QUERIES, 2 * QUERIES)
                },
                f"DQN, {QUERIES}": [
                    best_found(Dqn(space, QUERIES, seed, agent), rewards) for seed in seeds
                ],
                f"Evolution, {QUERIES}": [
                    best_found(Evolution(space, QUERIES, seed), rewards) for seed in seeds
                ],
                "Best in table": [max(scores)],
            }
        yield {"Table": name} | {
            column: f"{100 * statistics.fmean(values):.2f}" for column, values in found.items()
        }
