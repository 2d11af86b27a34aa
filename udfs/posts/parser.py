"""Lines of JSON in any known format, each recognised by its content."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Protocol

import msgspec

from udfs.places.locator import Locator
from udfs.places.settings import PlaceSettings
from udfs.posts.batch import Batch, Parsed
from udfs.posts.checks import Checks
from udfs.posts.formats import bluesky, mastodon, snscrape, twitter_v1, twitter_v2
from udfs.posts.native import NativePost, Notice
from udfs.posts.post import BadRecord, Post
from udfs.posts.record import Kind
from udfs.posts.settings import InputSettings
from udfs.posts.tables.columns import MissingColumn
from udfs.posts.tables.objects import ObjectReader

_OPENING = 8  # Bytes. Lines that open alike are nearly always of one format.
_LINES_IN_CACHE = 800  # The objects of so many fit in the processor's own cache.
_MOST_IN_A_LIST = 50_000
_MOST_OPENINGS = 1000
_NEVER_MOVE_TIME = (Kind.DELETE, Kind.TAKEDOWN)
_FAULTS = (BadRecord, msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_ESCAPE = re.compile(rb"\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.", re.IGNORECASE)
_NOT_A_NUMBER = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|(NaN|-?Infinity)')
_PAGE_FIELDS = frozenset(("includes", "meta", "matching_rules", "__twarc"))
_EMPTY_REPLY_FIELDS = _PAGE_FIELDS | {"errors", "search_metadata", "statuses"}


class Record(Protocol):
    def read(self, locator: Locator) -> Post | NativePost | Sequence[Record] | None:
        """Its post, the records that it holds, or None if it says nothing to count."""


class Parser:
    def __init__(self, settings: InputSettings, places: PlaceSettings) -> None:
        self.settings = settings
        self.locator = Locator(places)
        self.checks = Checks(settings)
        self._objects = ObjectReader(settings, self.locator)
        self._decoder_by_opening: dict[bytes, Callable[[bytes], Record]] = {}

    @property
    def goes_by_earlier_lines(self) -> bool:
        """Whether it has met objects of no known format, which are read as the first one was."""
        return self._objects.has_read

    def parse(self, lines: Sequence[bytes]) -> Parsed:
        """Never raises: a bad line is listed with its cause, and a blank one is passed over."""
        batch = Batch(self.locator)
        for first in range(0, len(lines), _LINES_IN_CACHE):
            self._gather(lines[first : first + _LINES_IN_CACHE], first, batch)
            batch.flush()
        return batch.parsed(self.checks)

    def stamp(self, line: bytes) -> int | None:
        """A line's event time in epoch milliseconds. None if it has none that may move time."""
        self._gather([line], 0, batch := Batch(self.locator))
        times = [int(post.timestamp) for post in batch.natives]
        times += [post.time or 0 for post in batch.posts if post.kind not in _NEVER_MOVE_TIME]
        return min(filter(self.checks.is_timely, times), default=None)

    def _gather(self, lines: Sequence[bytes], first: int, batch: Batch) -> None:
        largest, decoders, locator = (
            self.settings.max_record_bytes,
            self._decoder_by_opening,
            self.locator,
        )
        for index, line in enumerate(lines, first):
            try:
                if len(line) > largest:
                    raise BadRecord(f"larger than {largest} bytes (input.max_record_bytes)")
                try:
                    result = decoders[line[:_OPENING]](line).read(locator)
                except (KeyError, *_FAULTS):
                    self._recognise(line, index, batch)
                else:
                    if type(result) is NativePost:  # Two calls saved on each hot path.
                        batch.natives.append(result)
                        batch.native_lines.append(index)
                    elif type(result) is Post:
                        batch.posts.append(result)
                        batch.lines.append(index)
                    else:
                        self._add(result, index, batch)
            except _FAULTS as fault:
                batch.rejects.append((index, _cause(fault)))

    def _recognise(self, line: bytes, index: int, batch: Batch, depth: int = 0) -> None:
        """The slow way, for a line that the last format with its opening does not fit."""
        if not (line := line.removeprefix(b"\xef\xbb\xbf").strip()):
            return None
        try:
            value = msgspec.json.decode(line)
        except msgspec.DecodeError:
            value = msgspec.json.decode(line := _mended(line))
        if isinstance(value, list):
            return self._unwrap(value, index, batch, depth)
        if not isinstance(value, dict):
            raise BadRecord("not a JSON object")
        if (kind := _format_of(value)) and not self._has_named_columns(value):
            decode = _decoder(kind)
            if len(self._decoder_by_opening) < _MOST_OPENINGS:
                self._decoder_by_opening[line[:_OPENING]] = decode
            return self._add(decode(line).read(self.locator), index, batch)
        return self._add_object(value, index, batch, depth)

    def _add(
        self, result: Post | NativePost | Sequence[Record] | None, index: int, batch: Batch
    ) -> None:
        if result is None or isinstance(result, (Post, NativePost)):
            return batch.add(index, result)
        for record in result:
            try:
                self._add(record.read(self.locator), index, batch)
            except _FAULTS as fault:
                batch.rejects.append((index, _cause(fault)))
        return None

    def _add_object(self, value: dict[str, Any], index: int, batch: Batch, depth: int) -> None:
        """An object of no known format is a message to skip, a row, or a wrapper of records."""
        if _is_message(value):
            return batch.add(index, None)
        try:
            return batch.add(index, self._objects.read(value))
        except MissingColumn:
            lists = [v for v in value.values() if isinstance(v, list) and v and type(v[0]) is dict]
            if depth > 1 or not lists:
                raise
        return self._unwrap(max(lists, key=len), index, batch, depth)

    def _unwrap(self, values: list[Any], index: int, batch: Batch, depth: int) -> None:
        if depth > 1:
            raise BadRecord("not a JSON object")
        if len(values) > _MOST_IN_A_LIST:
            raise BadRecord(f"a list of over {_MOST_IN_A_LIST} records inside one record")
        for value in values:
            try:
                self._recognise(msgspec.json.encode(value), index, batch, depth + 1)
            except _FAULTS as fault:
                batch.rejects.append((index, _cause(fault)))

    def _has_named_columns(self, value: dict[str, Any]) -> bool:
        settings = self.settings
        named = (settings.text_column, settings.author_column, settings.time_column)
        return any(name in value for name in named if name)


def _format_of(value: dict[str, Any]) -> type[Record] | None:
    match value:
        case {"type": "delete" | "takedown" | "bot" | "not_bot" | "clear" | "heartbeat"}:
            return Notice
        case {"tweet_id": _, "user_id": _, "timestamp": _} | {"tweet_id": _, "topics": _}:
            return NativePost
        case {"did": _, "time_us": _}:
            return bluesky.Event
        case {"payload": {"did": _, "time": _}}:
            return bluesky.Envelope
        case {"created_at": _, "user": dict()} if "text" in value or "full_text" in value:
            return twitter_v1.Tweet
        case {"delete": dict()}:
            return twitter_v1.Delete
        case {"id": _, "author_id": _, "created_at": _, "text": _}:
            return twitter_v2.FlatTweet
        case {"data": {"id": _, "text": _} | [{"id": _, "text": _}, *_]} if _is_page(value):
            return twitter_v2.Page
        case {"account": dict(), "content": _, "created_at": _}:
            return mastodon.Status
        case {"event": str(), "payload": str()}:
            return mastodon.StreamEvent
        case {"id": _, "date": _, "user": {"username": _}}:
            return snscrape.Tweet
    return None


def _is_page(value: dict[str, Any]) -> bool:
    first = value["data"] if isinstance(value["data"], dict) else value["data"][0]
    return "author_id" in first or not _PAGE_FIELDS.isdisjoint(value)


def _is_message(value: dict[str, Any]) -> bool:
    """A stream's housekeeping, or an API's reply with no posts in it."""
    if len(value) == 1 and not twitter_v1.STREAM_MESSAGES.isdisjoint(value):
        return True
    return bool(value) and value.keys() <= _EMPTY_REPLY_FIELDS and not value.get("statuses")


@cache
def _decoder(kind: type[Record]) -> Callable[[bytes], Record]:
    return msgspec.json.Decoder(kind, strict=False).decode


def _mended(line: bytes) -> bytes:
    """Without what msgspec refuses and others write: half an emoji, and Python's NaN."""
    whole = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], line)
    return _NOT_A_NUMBER.sub(lambda token: b"null" if token[1] else token[0], whole)


def _cause(fault: Exception) -> str:
    if isinstance(fault, RecursionError):
        return "nested too deeply"
    if isinstance(fault, UnicodeDecodeError):
        return "not UTF-8"
    if isinstance(fault, BadRecord | msgspec.ValidationError):
        return str(fault)[:500]
    return f"not valid JSON: {str(fault).removeprefix('JSON is malformed: ')}"
