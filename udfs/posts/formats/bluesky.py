"""Bluesky's Jetstream. Time is the relay's: a record's `createdAt` is whatever its client says."""

from msgspec import Raw, Struct, json

from udfs.places.locator import Locator
from udfs.posts.post import Post
from udfs.posts.record import Kind
from udfs.posts.text import language, tags_beside
from udfs.posts.times import epoch_ms

POST, REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"

_STILL_THERE = ("desynchronized", "throttled")  # Trouble at the host, not a removal.


class Feature(Struct, gc=False):
    tag: str | None = None


class Facet(Struct, gc=False):
    features: tuple[Feature, ...] = ()


class Label(Struct, gc=False):
    val: str = ""


class Labels(Struct, gc=False):
    values: tuple[Label, ...] = ()


class Subject(Struct, gc=False):
    uri: str = ""


class Record(Struct, gc=False):
    text: str = ""
    langs: list[str] | None = None
    facets: list[Facet] | None = None
    tags: list[str] | None = None
    labels: Labels | None = None
    subject: Subject | None = None

    def tags_beside_text(self) -> str | None:
        tags = [f.tag for facet in self.facets or () for f in facet.features if f.tag]
        return tags_beside([*tags, *(self.tags or ())], self.text)


class Commit(Struct, gc=False):
    operation: str
    collection: str
    rkey: str
    record: Raw = Raw(b"{}")  # Its shape depends on the collection.


class Account(Struct, gc=False):
    active: bool
    status: str | None = None


_decode_record = json.Decoder(Record).decode


class Event(Struct, gc=False):
    did: str
    time_us: int
    commit: Commit | None = None
    account: Account | None = None

    def read(self, locator: Locator) -> Post | None:
        time, commit = epoch_ms(self.time_us), self.commit
        if self.account and not self.account.active and self.account.status not in _STILL_THERE:
            return Post(kind=Kind.TAKEDOWN.value, time=time, author=self.did)
        if commit is None or commit.collection not in (POST, REPOST):
            return None
        uri = f"at://{self.did}/{commit.collection}/{commit.rkey}"
        if commit.operation == "delete":
            return Post(kind=Kind.DELETE.value, time=time, id=uri, author=self.did)
        if commit.operation != "create":
            return None
        record = _decode_record(commit.record)
        return Post(
            time=time,
            id=uri,
            author=self.did,
            text=record.text,
            topics=record.tags_beside_text() if record.facets or record.tags else None,
            lang=language(record.langs[0]) if record.langs else None,
            repost_of=(record.subject or Subject()).uri if commit.collection == REPOST else None,
            sensitive=bool(record.labels and record.labels.values),
        )


class Payload(Struct, gc=False):
    did: str
    time: str
    operation: str = ""
    collection: str = ""
    rkey: str = ""
    record: Raw = Raw(b"{}")
    account: Account | None = None


class Envelope(Struct, gc=False):
    """Version 2 of Jetstream: the same event, laid out differently."""

    payload: Payload

    def read(self, locator: Locator) -> Post | None:
        event = self.payload
        commit = Commit(event.operation, event.collection, event.rkey, event.record)
        return Event(event.did, 1000 * epoch_ms(event.time), commit, event.account).read(locator)
