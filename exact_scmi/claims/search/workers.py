"""What a search must know of an executor beyond `submit`, and where Dask's differs."""

import os
from concurrent.futures import Future
from typing import Any

from exact_scmi.errors import InvalidInput, brief


class Workers:
    """A `concurrent.futures.Executor`, a Dask client, or such a client's executor."""

    def __init__(self, given: Any) -> None:
        is_client = hasattr(given, "get_executor")
        if isinstance(given, type) or not hasattr(given, "submit"):
            raise InvalidInput(
                "executor must be a concurrent.futures.Executor, such as ProcessPoolExecutor(4), "
                f"or a Dask client, such as cluster.get_client(); got {brief(given)}"
            )
        self.executor = given.get_executor(pure=False) if is_client else given
        client = getattr(self.executor, "_client", None)
        self._dask = client if hasattr(client, "nthreads") else None
        if self._dask and self._dask.asynchronous:
            raise InvalidInput("a search waits for its answer; use a Client(asynchronous=False)")
        if self._dask and self._dask.status != "running":
            raise InvalidInput(f"the Dask client is {self._dask.status}; connect a new one")

    def count(self) -> int:
        """`Executor` has no public way to tell. A wrong guess costs speed and changes no answer."""
        found = getattr(self.executor, "_max_workers", 0)
        if self._dask:
            try:
                found = sum(self._dask.nthreads().values())
            except Exception:  # The scheduler is gone, which the runs under way will report.
                found = 1
        return found or os.cpu_count() or 1

    def withdraw(self, future: Future[Any]) -> bool:
        """Cancels a run that has not begun, and says whether it did.

        Dask's futures never say that they are running, so `cancel` would drop work under way.
        """
        return not self._dask and future.cancel()
