"""Twitter's API v1.1: tweets, and the notices of its streams."""

from msgspec import Struct

from udfs.places.locator import Geo, Locator
from udfs.posts.formats.geotags import Point, geotag
from udfs.posts.post import BadRecord, Id, Post, Stamp, derived_id, exact_id, is_bare
from udfs.posts.record import Kind
from udfs.posts.text import language, unescaped
from udfs.posts.times import epoch_ms

# Messages of a stream that say nothing about what to count.
STREAM_MESSAGES = frozenset(
    ("limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning", "friends")
)


class User(Struct, gc=False):
    id: Id | None = None
    id_str: str | None = None
    screen_name: str | None = None
    location: str | None = None
    description: str | None = None
    protected: bool | None = None
    followers_count: int | None = None
    friends_count: int | None = None
    created_at: Stamp | None = None
    default_profile_image: bool | None = None


class Box(Struct, gc=False):
    coordinates: list[list[tuple[float, float]]] | None = None

    def edges(self) -> tuple[float, ...] | None:
        if not self.coordinates or not self.coordinates[0]:
            return None
        east, north = zip(*self.coordinates[0], strict=True)
        return min(east), min(north), max(east), max(north)


class Place(Struct, gc=False):
    place_type: str | None = None
    name: str | None = None
    full_name: str | None = None
    country_code: str | None = None
    bounding_box: Box | None = None


class Extension(Struct, gc=False):
    full_text: str | None = None


class Content(Struct, kw_only=True, gc=False):
    """What a tweet shares with the tweet that it reposts."""

    id: Id | float | None = None  # JavaScript and spreadsheets round it, so `id_str` comes first.
    id_str: str | None = None
    text: str | None = None
    full_text: str | None = None
    extended_tweet: Extension | None = None
    possibly_sensitive: bool | None = None

    def whole_text(self) -> str | None:
        return (
            (self.extended_tweet and self.extended_tweet.full_text) or self.full_text or self.text
        )


class Tweet(Content, kw_only=True, gc=False):
    created_at: Stamp
    user: User
    timestamp_ms: int | None = None
    lang: str | None = None
    coordinates: Point | None = None
    place: Place | None = None
    retweeted_status: Content | None = None

    def read(self, locator: Locator) -> Post | None:
        user, original = self.user, self.retweeted_status
        if user.protected:
            return None
        if (text := (original and original.whole_text()) or self.whole_text()) is None:
            raise BadRecord("a tweet with no text")
        time = epoch_ms(self.timestamp_ms or self.created_at)
        author = user.id_str or str(user.id or user.screen_name or "")
        has_avatar = None if user.default_profile_image is None else not user.default_profile_image
        return Post(
            time=time,
            id=self.id_str or exact_id(self.id) or derived_id(author, time, text),
            author=author,
            handle=user.screen_name,
            text=unescaped(text),
            lang=language(self.lang),
            place=locator.place(self.geotag(), user.location),
            repost_of=(original.id_str or exact_id(original.id)) if original else None,
            sensitive=bool(self.possibly_sensitive or (original and original.possibly_sensitive)),
            account_created=user.created_at,
            followers=user.followers_count,
            following=user.friends_count,
            bare_profile=is_bare(bool(user.description), has_avatar),
        )

    def geotag(self) -> Geo | None:
        point = self.coordinates.coordinates if self.coordinates else None
        if not (place := self.place):
            return geotag(point) if point else None
        box = place.bounding_box.edges() if place.bounding_box else None
        name = place.name or place.full_name
        return geotag(point, kind=place.place_type, name=name, country=place.country_code, box=box)


class DeletedStatus(Struct, gc=False):
    id: Id | None = None
    id_str: str | None = None
    user_id: Id | None = None
    user_id_str: str | None = None


class Deletion(Struct, gc=False):
    status: DeletedStatus | None = None


class Delete(Struct, gc=False):
    delete: Deletion

    def read(self, locator: Locator) -> Post | None:
        """Its own stamp may be an hour from the posts beside it, so it is not used."""
        if not (status := self.delete.status):
            return None
        if not (post := status.id_str or status.id):
            raise BadRecord("a delete notice with no id")
        author = status.user_id_str or status.user_id
        return Post(kind=Kind.DELETE.value, id=str(post), author=str(author) if author else None)
