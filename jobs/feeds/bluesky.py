"""Bluesky's posts and reposts, from a Jetstream server's `/subscribe`."""

from collections.abc import Iterator
from urllib.parse import urlencode

import msgspec
from websockets.exceptions import InvalidStatus, InvalidURI, WebSocketException
from websockets.sync.client import connect

from jobs.feeds.frames import LARGEST_FRAME, Backoff, Frame, Recent, is_refusal, reconnecting
from udfs.errors import UserError
from udfs.posts.formats.bluesky import POST, REPOST, Event

JETSTREAM = "wss://jetstream2.us-east.bsky.network/subscribe"

REWIND_US = 5_000_000  # Events are not quite in the order of their times.
_SILENCE_SECONDS = 60

_decode = msgspec.json.Decoder(Event).decode


def events(
    url: str = JETSTREAM, cursor: int | None = None, backoff: Backoff | None = None
) -> Iterator[Frame]:
    """Every event from a little before `cursor`, or from now. Each comes once in one call."""
    subscription = _Subscription(url, cursor or 0)
    faults = (OSError, EOFError, WebSocketException)
    return reconnecting("Bluesky", subscription.frames, faults, backoff or Backoff())


class _Subscription:
    def __init__(self, url: str, cursor: int) -> None:
        self._url, self._cursor = url, cursor
        self._recent = Recent()

    def frames(self) -> Iterator[Frame]:
        try:
            with connect(self._address(), max_size=LARGEST_FRAME) as socket:
                while True:
                    message = socket.recv(_SILENCE_SECONDS, decode=False)
                    if self._is_new(message):
                        yield Frame(message.strip(), self._cursor)
        except InvalidURI:
            raise UserError(f"{self._url!r} is not an address such as {JETSTREAM}") from None
        except InvalidStatus as refusal:
            if is_refusal(status := refusal.response.status_code):
                raise UserError(f"{self._url} refused the subscription: HTTP {status}") from None
            raise

    def _address(self) -> str:
        query = [("wantedCollections", POST), ("wantedCollections", REPOST)]
        if self._cursor:
            query.append(("cursor", str(max(self._cursor - REWIND_US, 1))))
        return f"{self._url}{'&' if '?' in self._url else '?'}{urlencode(query)}"

    def _is_new(self, message: bytes) -> bool:
        try:
            event = _decode(message)
        except ValueError, RecursionError:
            return self._recent.is_new(message)  # Passed on, to be counted as a bad record.
        self._cursor = max(self._cursor, event.time_us)
        if commit := event.commit:
            return self._recent.is_new(
                (event.did, commit.operation, commit.collection, commit.rkey)
            )
        return self._recent.is_new(message)
