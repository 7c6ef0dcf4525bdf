"""Run a strategy's candidates on any number of workers, with one result whatever the number.

Candidate t is proposed, and stopped early or not, from the results up to t - lag alone.
"""

from collections.abc import Iterator
from itertools import islice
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
        """What a worker turns into a result with a `reward`, given the trials it may know of.

        None means that the search is over.
        """


class Log(Protocol):
    entries: list[Json]

    def append(self, entry: Json) -> None: ...


def run_search(
    strategy: Strategy,
    problem: Problem,
    workers: Workers,
    log: Log,
    lag: int,
    in_order: bool = True,
) -> Iterator[Json]:
    """Yield every trial. Those in `log` are replayed, and the rest added to it.

    Without `in_order`, trials count as they finish: no worker waits, but timing decides.
    """
    finished = {entry["step"]: entry for entry in log.entries}
    steps, waiting = iter(range(strategy.budget)), list[int]()
    codes: dict[int, Code] = {}
    first_steps: dict[str, int] = {}
    repeats: dict[int, int] = {}
    told: list[Json] = []

    def finish(step: int, result: Json) -> None:
        finished[step] = {"step": step, "code": problem.text(codes[step]), **result}
        log.append(finished[step])

    def propose(step: int) -> None:
        # The log's word stands, since an agent's arithmetic may differ on another CPU.
        code = problem.parse(finished[step]["code"]) if step in finished else strategy.ask(step)
        job = None if step in finished else problem.job(code, told)
        if job is None and step not in finished:
            return
        codes[step] = code
        waiting.append(step)
        if (first := first_steps.setdefault(problem.key(code), step)) != step:
            repeats[step] = first
        elif job is not None:
            workers.submit(step, job)

    def ready() -> list[int]:
        open_steps = waiting[:1] if in_order else waiting
        return [step for step in open_steps if step in finished or repeats.get(step) in finished]

    for step in islice(steps, lag):
        propose(step)
    while waiting:
        while not ready():
            finish(*workers.next_finished())
        waiting.remove(step := ready()[0])
        if step not in finished:
            finish(step, {"reward": finished[repeats[step]]["reward"], "repeat_of": repeats[step]})
        told.append(finished[step] | strategy.tell(step, codes[step], finished[step]["reward"]))
        yield told[-1]
        for step in islice(steps, 1):
            propose(step)
