"""Deals runs of instances to an executor, a few at a time, and books what comes back."""

import os
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any

from exact_scmi.claims.search.examine import Job, Outcome, examine, examine_sent
from exact_scmi.claims.search.sources import Source, Stream
from exact_scmi.claims.search.tally import Ledger
from exact_scmi.errors import Error, InvalidInput, brief

OUT_OF_TIME, INTERRUPTED, LOST = "the time ran out", "interrupted", "a worker was lost"

_RUN_SECONDS = 0.15  # Long enough to hide the cost of sending it, and little to lose.
_LONGEST_RUN, _MOST_SECONDS = 4096, 1.0
_GRACE_SECONDS = 3  # For the runs that are under way when a search stops.


class Runner:
    """Runs a job until the ledger is complete, or gives in `stopped` the reason why it is not."""

    def __init__(
        self, job: Job, source: Source, ledger: Ledger, executor: Any, deadline: float
    ) -> None:
        self.job, self.source, self.ledger, self.deadline = job, source, ledger, deadline
        self.executor = _executor_of(executor)
        self.window = 1 if executor is None else 2 * _workers(self.executor)
        self.packed = b"" if executor is None else _pack(job, "the claim or its space")
        self.running: dict[Future[Outcome], range] = {}
        self.length = 1
        self.stopped = ""

    def run(self, report: Callable[[], None]) -> None:
        try:
            while not self.stopped and self._deal():
                self._collect(wait(self.running, _RUN_SECONDS, FIRST_COMPLETED).done)
                report()
                if time.monotonic() > self.deadline:
                    self.stopped = self.stopped or OUT_OF_TIME
        except KeyboardInterrupt:
            self.stopped = INTERRUPTED
        finally:
            under_way = [future for future in self.running if not future.cancel()]
        with suppress(KeyboardInterrupt):
            wait(under_way, _GRACE_SECONDS)
        self._collect({future for future in under_way if future.done()})
        if not self.ledger.gap(self.source.limit):
            self.stopped = ""

    def _deal(self) -> bool:
        """Keeps the workers busy, and says whether any work is under way."""
        while len(self.running) < self.window:
            run = self.ledger.gap(self.source.limit, self.running.values())[: self.length]
            if run and isinstance(self.source, Stream):
                self.source.read_to(run.stop)
                run = range(run.start, min(run.stop, self.source.limit))
            if not run:
                break
            self.running[self._submit(run)] = run
        return bool(self.running)

    def _submit(self, run: range) -> Future[Outcome]:
        instances = None if self.job.plan else [self.source.instance(index) for index in run]
        seconds = min(_MOST_SECONDS, self.deadline - time.monotonic())
        future: Future[Outcome] = Future()
        if self.executor is None:
            future.set_result(examine(self.job, run, instances, seconds))
            return future
        sent = _pack(instances, "an instance")
        try:
            future = self.executor.submit(examine_sent, self.packed, run, sent, seconds)
        except Exception as error:
            future.set_exception(error)
        return future

    def _collect(self, done: set[Future[Outcome]]) -> None:
        for future in done:
            if self.running.pop(future, None) is not None:
                self._book(future)
        end = self.ledger.end
        for future, run in list(self.running.items()):
            if end is not None and run.start >= end:
                future.cancel()
                del self.running[future]

    def _book(self, future: Future[Outcome]) -> None:
        try:
            tally, seconds, error, interrupted = future.result()
        except Error:
            raise
        except Exception as lost:  # `examine` reports a claim's errors, so this is the executor's.
            self.stopped = self.stopped or f"{LOST} ({type(lost).__name__}: {lost})"
            return
        self.ledger.add(tally, error)
        if interrupted:
            self.stopped = INTERRUPTED
        fitting = int((tally.stop - tally.start) * _RUN_SECONDS / max(seconds, 1e-6))
        self.length = max(1, min(fitting, 4 * self.length, _LONGEST_RUN))


def _executor_of(given: Any) -> Any:
    if hasattr(given, "get_executor"):  # A Dask client.
        return given.get_executor(pure=False)
    if given is not None and (isinstance(given, type) or not hasattr(given, "submit")):
        raise InvalidInput(
            "executor must be a concurrent.futures.Executor, such as ProcessPoolExecutor(4), "
            f"or a Dask client; got {brief(given)}"
        )
    return given


def _workers(executor: Any) -> int:
    """`Executor` has no public way to tell. A wrong guess costs speed and changes no answer."""
    client = getattr(executor, "_client", None)
    found = sum(client.nthreads().values()) if client else getattr(executor, "_max_workers", 0)
    return found or os.cpu_count() or 1


def _pack(value: Any, what: str) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise InvalidInput(
            f"{what} cannot be sent to a worker ({type(error).__name__}: {error}); "
            "it must not hold an open file, a lock or a generator"
        ) from error
