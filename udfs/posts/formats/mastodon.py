"""Mastodon's statuses, and the events of its streaming API."""

from msgspec import Struct, json

from udfs.places.locator import Locator
from udfs.posts.post import Id, Post, Stamp, is_bare, is_public
from udfs.posts.record import Kind
from udfs.posts.text import language, tags_beside, text_of_html
from udfs.posts.times import epoch_ms


class Account(Struct, gc=False):
    id: Id
    acct: str | None = None
    bot: bool | None = None
    note: str | None = None
    avatar: str | None = None
    created_at: Stamp | None = None
    followers_count: int | None = None
    following_count: int | None = None

    def is_bare(self) -> bool | None:
        return is_bare(
            None if self.note is None else self.note not in ("", "<p></p>"),
            None if self.avatar is None else not self.avatar.endswith("missing.png"),
        )


class Tag(Struct, gc=False):
    name: str


class Status(Struct, gc=False):
    id: Id
    created_at: Stamp
    account: Account
    content: str
    visibility: str = "public"
    spoiler_text: str | None = None
    sensitive: bool | None = None
    language: str | None = None
    tags: list[Tag] | None = None
    reblog: Status | None = None

    def read(self, locator: Locator) -> Post | None:
        shown, account = self.reblog or self, self.account
        if not (is_public(self.visibility) and is_public(shown.visibility)):
            return None
        text = text_of_html(shown.content)
        if shown.spoiler_text:
            text = f"{shown.spoiler_text}\n\n{text}"
        return Post(
            time=epoch_ms(self.created_at),
            id=str(self.id),
            author=str(account.id),
            handle=account.acct,
            text=text,
            topics=shown.tags_beside_text(text) if shown.tags else None,
            lang=language(shown.language),
            repost_of=str(self.reblog.id) if self.reblog else None,
            sensitive=bool(shown.sensitive or shown.spoiler_text),
            account_created=account.created_at,
            followers=account.followers_count,
            following=account.following_count,
            bare_profile=account.is_bare(),
            bot=account.bot,
        )

    def tags_beside_text(self, text: str) -> str | None:
        """Other software may tag a post outside its text. The server's spelling is its own."""
        if text.count("#") >= len(self.tags or ()):
            return None
        return tags_beside([tag.name for tag in self.tags or ()], text)


_decode_status = json.Decoder(Status, strict=False).decode


class StreamEvent(Struct, gc=False):
    event: str
    payload: str  # A status as JSON, or the id of a deleted one.

    def read(self, locator: Locator) -> Post | None:
        if self.event == "delete" and self.payload:
            return Post(kind=Kind.DELETE.value, id=self.payload)
        return _decode_status(self.payload).read(locator) if self.event == "update" else None
