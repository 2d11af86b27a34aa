"""Headlines from RSS and Atom feeds."""

import calendar
import io
import logging
from collections.abc import Iterator
from urllib.parse import urlsplit

import feedparser
import requests
from markupsafe import Markup

from serving.corroboration import add_signals
from serving.shelves import Shelves, Signal
from serving.worker.extension import Extension, Step

LARGEST_FEED = 4 << 20
LONGEST_TITLE = 500

log = logging.getLogger(__name__)


class Feeds(Extension[str]):
    name = "feeds"
    work = str

    def on_time(self, now: float) -> Iterator[Step[str]]:
        for url in self.settings.feeds:
            yield Step(f"{now // self.settings.feed_seconds} {url}", url)

    def perform(self, step: Step[str], now: float) -> tuple[()]:
        try:
            signals = signals_in(self._fetch(step.work), step.work, now)
        except (requests.RequestException, ValueError) as error:
            log.warning("cannot read the feed %s: %s", step.work, error)
        else:
            add_signals(Shelves(self.service.store).signals, signals, now)
        return ()

    def _fetch(self, url: str) -> bytes:
        headers = {"User-Agent": "Groundswell feed reader"}
        timeout, body = self.settings.timeout_seconds, b""
        with requests.get(url, headers=headers, timeout=timeout, stream=True) as reply:
            reply.raise_for_status()
            for chunk in reply.iter_content(1 << 16):
                if len(body := body + chunk) > LARGEST_FEED:
                    raise ValueError(f"it is larger than {LARGEST_FEED} bytes")
        return body


def signals_in(document: bytes, url: str, now: float) -> list[Signal]:
    # As a stream: feedparser would take bytes for the name of a file to open.
    feed = feedparser.parse(io.BytesIO(document), response_headers={"content-location": url})
    if not feed.get("version"):
        raise ValueError("it is neither RSS nor Atom")
    source = _title(feed.feed) or urlsplit(url).hostname or ""
    return [
        Signal(title, entry.link, source, _published(entry) or now)
        for entry in feed.entries
        if (title := _title(entry)) and entry.get("link", "").startswith(("http://", "https://"))
    ]


def _title(item: feedparser.FeedParserDict) -> str:
    title: str = item.get("title", "")
    is_html = "html" in item.get("title_detail", {}).get("type", "")
    return (Markup(title).striptags() if is_html else title)[:LONGEST_TITLE]


def _published(entry: feedparser.FeedParserDict) -> int | None:
    when = entry.get("published_parsed") or entry.get("updated_parsed")
    return calendar.timegm(when) if when else None
