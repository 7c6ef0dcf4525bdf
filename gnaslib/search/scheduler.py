"""Run a strategy's candidates on any number of workers, with one result whatever the number.

Candidate t is proposed, and stopped early or not, from the results up to t - lag alone.
"""

from collections.abc import Iterator
from typing import Any, Protocol

from gnaslib.records import Json
from gnaslib.search.strategy import Strategy
from gnaslib.search.workers import Workers
from gnaslib.space.spaces import Code


class Problem(Protocol):
    def text(self, code: Code) -> str: ...

    def parse(self, text: str) -> Code: ...

    def key(self, code: Code) -> str:
        """Equal for codes that are one candidate."""

    def job(self, code: Code, earlier: list[Json]) -> Any:
        """What a worker turns into a result with a `reward`, given the trials it may know of."""


class Log(Protocol):
    entries: list[Json]

    def append(self, entry: Json) -> None: ...


def run_search(
    strategy: Strategy, problem: Problem, workers: Workers, log: Log, lag: int
) -> Iterator[Json]:
    """Yield every trial in step order. Those in `log` are replayed, and the rest added to it."""
    finished = {entry["step"]: entry for entry in log.entries}
    codes: list[Code] = []
    first_steps: dict[str, int] = {}
    repeats: dict[int, int] = {}
    told: list[Json] = []

    def finish(step: int, result: Json) -> None:
        finished[step] = {"step": step, "code": problem.text(codes[step]), **result}
        log.append(finished[step])

    def propose(step: int) -> None:
        # The log's word stands, since an agent's arithmetic may differ on another CPU.
        code = problem.parse(finished[step]["code"]) if step in finished else strategy.ask(step)
        codes.append(code)
        first = first_steps.setdefault(problem.key(code), step)
        if first != step:
            repeats[step] = first
        elif step not in finished:
            workers.submit(step, problem.job(code, told))

    for step in range(min(lag, strategy.budget)):
        propose(step)
    for step in range(strategy.budget):
        if step in repeats and step not in finished:
            finish(step, {"reward": finished[repeats[step]]["reward"], "repeat_of": repeats[step]})
        while step not in finished:
            finish(*workers.next_finished())
        told.append(finished[step] | strategy.tell(step, codes[step], finished[step]["reward"]))
        yield told[-1]
        if step + lag < strategy.budget:
            propose(step + lag)
