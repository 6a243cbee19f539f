"""One worker: a Python process that is sent some work, and then jobs to do with it."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import traceback
from abc import ABC, abstractmethod
from contextlib import suppress
from itertools import islice
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from bench.jobs.child import Child
from search.inputs.errors import InputError
from search.storage import reads

Job = TypeVar("Job")
Result = TypeVar("Result")

CLOSING_SECONDS = 5.0
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONUNBUFFERED": "1"}


class Work(ABC, Generic[Job, Result]):
    """What all the jobs of a run share. It is pickled once, so its class must be importable.

    A job may be done twice if a worker dies, so it returns its result and writes nothing.
    """

    def open(self) -> None:
        """Set up in a worker, before its first job."""

    @abstractmethod
    def do(self, job: Job) -> Result: ...

    def close(self) -> None:
        """Release what `open` took."""


class WorkerDied(ChildProcessError):
    """The process ended before it answered."""


class JobFailed(ChildProcessError):
    """A job raised an exception, or cannot be finished."""


class Worker:
    """The owner's end of a worker. What the worker prints goes to standard error."""

    def __init__(self, **environment: str) -> None:
        self.connection, theirs = Pipe()
        self._work: bytes | None = None
        with theirs:
            self._child = Child(
                python_command(f"from {__name__} import serve; serve({theirs.fileno()})"),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=2,
                env=_ONE_THREAD | os.environ | environment,
            )

    def submit(self, work: bytes, job: Any) -> None:
        """Start a job of the pickled work. If the worker is dead, `result` will say so."""
        with suppress(ConnectionError):
            self.connection.send((None if work == self._work else work, job))
        self._work = work

    def result(self) -> Any:
        """Wait for the job's result, or raise what the job raised."""
        try:
            error, value, read = self.connection.recv()
        except (EOFError, OSError):
            self.connection.close()
            raise WorkerDied(self._child.end()) from None
        reads.add(read)
        if error:
            raise error
        return value

    def release(self) -> bool:
        """Have an idle worker close its work, and say whether it is fit for more."""
        self._work = None
        with suppress(EOFError, OSError):
            self.connection.send(None)
            if self.connection.poll(CLOSING_SECONDS):
                reads.add(self.connection.recv()[2])
                return True
        self.kill()
        return False

    def interrupt(self) -> None:
        """End the process, from any thread. Whoever waits for a result gets WorkerDied."""
        self._child.kill()

    def kill(self) -> None:
        self.interrupt()
        self.connection.close()


def python_command(code: str) -> list[str]:
    """A fresh interpreter with our import path.

    Unlike multiprocessing, it does not run the user's script again, which so needs no guard.
    """
    path = [os.path.abspath(folder) for folder in sys.path]
    return [sys.executable, "-c", f"import sys; sys.path[:] = {path!a}; {code}"]


def serve(descriptor: int) -> None:
    """The worker's own end. A message is new work or None, with a job; None alone releases."""
    connection = Connection(descriptor)
    os.set_inheritable(descriptor, False)
    work: Any = None
    reported = 0
    with suppress(EOFError, ConnectionError):
        while True:
            message = connection.recv()
            try:
                if work and (message is None or message[0]):
                    work, finished = None, work
                    finished.close()
                if message and message[0]:
                    work = pickle.loads(message[0])
                    work.open()
                reply: tuple[Exception | None, Any] = (None, message and work.do(message[1]))
            except (InputError, ChildProcessError) as error:
                reply = (error, None)
            except MemoryError as error:
                reply = (MemoryError(str(error)), None)
            except Exception:
                reply = (JobFailed(f"a worker failed:\n{traceback.format_exc().strip()}"), None)
            read = list(islice(reads.READS, reported, None)) if len(reads.READS) > reported else []
            reported += len(read)
            connection.send((*reply, read))
