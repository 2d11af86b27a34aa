"""A large file's lines, parsed in several processes at once."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cached_property
from itertools import islice
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from jobs.allocation import tune_for_batches
from jobs.mail import filed
from udfs.places.settings import PlaceSettings
from udfs.posts.batch import Parsed
from udfs.posts.parser import Parser
from udfs.posts.settings import InputSettings

BATCHES_ALONE = 12  # A file with no more is read in less time than a process takes to start.
_WAITING_FOR_EACH = 12  # Enough to keep a process busy while the reader spools a frame.

Records = Iterable[bytes]  # They can be pickled, and gone through more than once.
_Packed = tuple[Path, list[tuple[int, str]], int, int]  # A file is quicker than a pipe.


class ParserPool:
    """Gives what `parser` alone would, in the same order."""

    def __init__(self, settings: InputSettings, places: PlaceSettings, processes: int) -> None:
        self.parser = Parser(settings, places)
        self._places, self._processes = places, processes

    def parse(self, batches: Iterable[Records]) -> Iterator[tuple[Parsed, int]]:
        """What each batch gave, and how many records it had."""
        batches, waiting = iter(batches), deque[tuple[Records, Future[_Packed | None]]]()
        for records in islice(batches, BATCHES_ALONE if self._processes > 1 else None):
            yield self._finished(records)
        for records in batches:
            waiting.append((records, self._executor.submit(_parse, records, self._folder.name)))
            if len(waiting) > _WAITING_FOR_EACH * self._processes:
                yield self._finished(*waiting.popleft())
        while waiting:
            yield self._finished(*waiting.popleft())

    def close(self) -> None:
        if "_executor" in vars(self):
            self._executor.shutdown(cancel_futures=True)
            self._folder.cleanup()

    def _finished(
        self, records: Records, work: Future[_Packed | None] | None = None
    ) -> tuple[Parsed, int]:
        if work and (packed := work.result()):
            path, rejects, skipped, count = packed
            posts = pl.read_ipc_stream(path)
            path.unlink()
            return Parsed(posts, rejects, skipped), count
        return self.parser.parse(texts := list(records)), len(texts)

    @cached_property
    def _folder(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="groundswell-")

    @cached_property
    def _executor(self) -> ProcessPoolExecutor:
        spawn, settings = multiprocessing.get_context("spawn"), (self.parser.settings, self._places)
        return ProcessPoolExecutor(self._processes, spawn, _begin, settings)


_parser: Parser  # A worker's own.


def _begin(settings: InputSettings, places: PlaceSettings) -> None:
    global _parser
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command says that it was stopped.
    parent = multiprocessing.parent_process()
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    tune_for_batches()
    _parser = Parser(settings, places)


def _end_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(1)


def _parse(records: Records, folder: str) -> _Packed | None:
    """None if it is left to the one parser that has seen the file from its start."""
    if _parser.goes_by_earlier_lines:
        return None
    posts, rejects, skipped = _parser.parse(texts := list(records))
    return (
        None
        if _parser.goes_by_earlier_lines
        else (filed(posts, folder), rejects, skipped, len(texts))
    )
