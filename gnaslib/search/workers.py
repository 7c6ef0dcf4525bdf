"""Run jobs in this process or in several that stay alive, behind one interface."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, Protocol

from gnaslib.errors import GnasError


class Workers(Protocol):
    def submit(self, ticket: int, job: Any) -> None:
        """Queue a job. Jobs start in the order in which they came."""

    def next_finished(self) -> tuple[int, Any]:
        """Wait for any job, and return its ticket and result."""


class InProcess:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function
        self._queue: deque[tuple[int, Any]] = deque()

    def submit(self, ticket: int, job: Any) -> None:
        self._queue.append((ticket, job))

    def next_finished(self) -> tuple[int, Any]:
        ticket, job = self._queue.popleft()
        return ticket, self._function(job)


class Processes:
    def __init__(self, pool: ProcessPoolExecutor) -> None:
        self._pool = pool
        self._tickets: dict[Future[Any], int] = {}

    def submit(self, ticket: int, job: Any) -> None:
        self._tickets[self._pool.submit(_run, job)] = ticket

    def next_finished(self) -> tuple[int, Any]:
        done, _ = wait(self._tickets, return_when=FIRST_COMPLETED)
        # Results first, so that none that arrived is lost to another job's failure.
        future = min(done, key=lambda future: future.exception() is not None)
        return self._tickets.pop(future), future.result()


@contextmanager
def start_workers(function: Callable[[Any], Any], count: int) -> Iterator[Workers]:
    """`function` goes to each worker once, with all the data that it holds."""
    if count <= 1:
        yield InProcess(function)
        return
    # A forked worker would inherit the journal's lock, and cannot use CUDA.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start, (function,))
    try:
        yield Processes(pool)
    except BrokenProcessPool as error:
        raise GnasError(
            "A worker died, most often for lack of memory. Finished trials are kept: "
            "run the same command again, with fewer cores if it recurs."
        ) from error
    finally:
        pool.kill_workers()


_function: Callable[[Any], Any]


def _start(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(job: Any) -> Any:
    return _function(job)
