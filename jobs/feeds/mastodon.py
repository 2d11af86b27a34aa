"""A Mastodon server's public timeline: streamed where it allows that, and polled where not."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import msgspec
import requests
from urllib3.exceptions import HTTPError

from jobs.feeds.frames import LARGEST_FRAME, Backoff, Frame, Recent, is_refusal, log, reconnecting
from jobs.reading.source import lines_of
from udfs.errors import UserError

POLL_SECONDS = 5  # A fifth of the 300 requests in five minutes that a server allows.

_PAGE = 40
_TIMEOUTS = (10, 60)  # To connect, and of silence. A stream sends a heartbeat every 15 s.


class _Refused(UserError):
    """Trying again would not help."""


class _Status(msgspec.Struct):
    id: int


def statuses(
    server: str, token: str | None, cursor: int | None = None, backoff: Backoff | None = None
) -> Iterator[Frame]:
    """Every public status after the id `cursor`, or from now. Each comes once in one call."""
    timeline = _Timeline(server, token, cursor or 0, backoff or Backoff())
    faults = (OSError, HTTPError, msgspec.DecodeError)
    return reconnecting("Mastodon", timeline.frames, faults, timeline.backoff)


class _Timeline:
    def __init__(self, server: str, token: str | None, cursor: int, backoff: Backoff) -> None:
        self._server = (server if "://" in server else f"https://{server}").rstrip("/")
        self._cursor, self.backoff = cursor, backoff
        self._recent = Recent()
        self._has_token = bool(token := (token or "").strip())
        if not (token.isascii() and token.isprintable()):
            raise UserError("the Mastodon token has characters that no token has")
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "groundswell"
        if token:
            self._session.headers["Authorization"] = f"Bearer {token}"

    def frames(self) -> Iterator[Frame]:
        """The stream is opened before the gap is filled, so that nothing falls between them."""
        try:
            stream = self._get(f"{self._streaming_server()}/api/v1/streaming/public", stream=True)
        except _Refused as refusal:
            if self._has_token:
                raise
            log.warning("%s; polling instead, which shows no deletions", refusal)
            yield from self._polled()
            return
        with stream:
            try:
                yield from self._missed() if self._cursor else ()
            except _Refused as refusal:
                log.warning("%s; statuses posted while disconnected are missed", refusal)
            yield from self._streamed(stream)

    def _streamed(self, stream: requests.Response) -> Iterator[Frame]:
        blocks = iter(partial(stream.raw.read1, 1 << 16, decode_content=True), b"")
        event = b""
        for lines in lines_of(blocks, LARGEST_FRAME):
            for line in lines:
                field, _, value = line.partition(b":")
                if field == b"event" or not line.strip():
                    event = value.strip()
                elif field != b"data" or not line.endswith(b"\n"):
                    continue  # A heartbeat, or a line that the drop cut short.
                elif event == b"update":
                    yield from self._if_new(value.strip())
                elif event == b"delete":
                    deletion = {"event": "delete", "payload": value.strip().decode("latin-1")}
                    yield Frame(msgspec.json.encode(deletion), self._cursor)

    def _polled(self) -> Iterator[Frame]:
        while True:
            yield from self._missed()
            self.backoff.sleep(POLL_SECONDS)

    def _missed(self) -> Iterator[Frame]:
        """What came after the cursor, oldest first. With no cursor, the latest page."""
        while True:
            start = self._cursor
            query = {"limit": _PAGE, "min_id": start or None}
            reply = self._get(f"{self._server}/api/v1/timelines/public", params=query)
            page = msgspec.json.decode(reply.content, type=list[msgspec.Raw])
            for status in reversed(page):
                yield from self._if_new(bytes(status))
            if page and not self._cursor:
                raise UserError(f"{self._server} is not Mastodon: its statuses have no numeric ids")
            if self._cursor == start:
                return

    def _if_new(self, record: bytes) -> Iterator[Frame]:
        key: int | bytes = record  # One that cannot be read is passed on, to be counted as bad.
        with suppress(ValueError, RecursionError):
            key = msgspec.json.decode(record, type=_Status, strict=False).id
            self._cursor = max(self._cursor, key)
        if self._recent.is_new(key):
            yield Frame(record, self._cursor)

    def _streaming_server(self) -> str:
        """A large server streams from another host, where a redirect would not take the token."""
        with suppress(_Refused, ValueError, LookupError, TypeError, AttributeError):
            instance = self._get(f"{self._server}/api/v2/instance").json()
            host = urlsplit(instance["configuration"]["urls"]["streaming"]).netloc
            if host:  # The scheme stays the user's, so the token is never sent less safely.
                return f"{urlsplit(self._server).scheme}://{host}"
        return self._server

    def _get(self, url: str, **options: Any) -> requests.Response:
        try:
            reply = self._session.get(url, timeout=_TIMEOUTS, **options)
        except ValueError:
            raise UserError(f"{self._server!r} is not an address such as https://host") from None
        if not reply.ok:
            reply.close()
        if is_refusal(reply.status_code):
            needs_token = reply.status_code in (401, 403, 422)
            hint = " (it needs a user's token with read:statuses)" * needs_token
            raise _Refused(f"{url} answered HTTP {reply.status_code}{hint}")
        reply.raise_for_status()
        return reply
