"""Moderators' decisions, and the file that keeps them when Redis does not."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from udfs.errors import UserError

VERSION = 1

Action = Literal["suppress", "spam", "block", "clear", "approve", "undo"]

log = logging.getLogger(__name__)


class Decision(msgspec.Struct, kw_only=True, frozen=True):
    """One line of the log. It is never changed: an `undo` is a decision of its own."""

    version: int = VERSION
    id: str
    at: float  # Epoch seconds, by the wall clock.
    moderator: str
    action: Action
    topic: str
    is_pattern: bool = False  # The topic is a regular expression.
    reason: str = ""
    until: float | None = None  # None is for good.
    undoes: str | None = None  # The id of an earlier decision.
    aliases: list[str] = []  # Those of the trend that was reviewed.
    signals: dict[str, float] | None = None  # The evidence, if the topic was held.


class _Versioned(msgspec.Struct):
    version: int


def read_decisions(path: Path) -> list[Decision]:
    """Each decision in a log, once, oldest first. A log that does not exist yet is empty."""
    lines = path.read_bytes().splitlines() if path.exists() else []
    decisions = {}
    for number, line in enumerate(lines, 1):
        if decision := line.strip() and _decode(line, f"{path}:{number}"):
            decisions[decision.id] = decision
    return sorted(decisions.values(), key=lambda decision: (decision.at, decision.id))


def append_decisions(path: Path, decisions: Iterable[Decision]) -> None:
    """They are on disk when this returns. Several processes may append at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = msgspec.json.Encoder().encode_lines(decisions)
    with path.open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        is_torn = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * is_torn + lines)
        file.flush()
        os.fsync(file.fileno())


def _decode(line: bytes, where: str) -> Decision | None:
    try:
        if (version := msgspec.json.decode(line, type=_Versioned).version) > VERSION:
            raise UserError(f"{where}: format {version} is from a newer Groundswell")
        return msgspec.json.decode(line, type=Decision)
    except msgspec.ValidationError as error:
        raise UserError(f"{where} is not a decision: {error}") from None
    except msgspec.DecodeError, UnicodeDecodeError:
        log.warning("%s was cut short as it was written, and is skipped", where)
        return None
