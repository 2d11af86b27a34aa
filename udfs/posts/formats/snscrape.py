"""Tweets as snscrape writes them."""

from msgspec import Struct

from udfs.places.locator import Geo, Locator
from udfs.posts.formats.geotags import geotag
from udfs.posts.post import BadRecord, Id, Post, Stamp, is_bare
from udfs.posts.text import language, unescaped
from udfs.posts.times import epoch_ms


class User(Struct, rename="camel", gc=False):
    username: str
    id: Id | None = None
    location: str | None = None
    description: str | None = None
    raw_description: str | None = None
    profile_image_url: str | None = None
    protected: bool | None = None
    created: Stamp | None = None
    followers_count: int | None = None
    friends_count: int | None = None


class Coordinates(Struct, gc=False):
    longitude: float
    latitude: float


class Place(Struct, rename="camel", gc=False):
    type: str | None = None
    name: str | None = None
    country_code: str | None = None


class Content(Struct, rename="camel", kw_only=True, gc=False):
    id: Id
    content: str | None = None
    raw_content: str | None = None  # Its name in later versions.

    def whole_text(self) -> str | None:
        return self.content if self.raw_content is None else self.raw_content


class Tweet(Content, rename="camel", kw_only=True, gc=False):
    date: Stamp
    user: User
    lang: str | None = None
    coordinates: Coordinates | None = None
    place: Place | None = None
    retweeted_tweet: Content | None = None

    def read(self, locator: Locator) -> Post | None:
        user, original = self.user, self.retweeted_tweet
        if user.protected:
            return None
        if (text := (original or self).whole_text()) is None:
            raise BadRecord("a tweet with no content")
        picture = user.profile_image_url
        return Post(
            time=epoch_ms(self.date),
            id=str(self.id),
            author=str(user.id or user.username),
            handle=user.username,
            text=unescaped(text),
            lang=language(self.lang),
            place=locator.place(self._geotag(), user.location),
            repost_of=str(original.id) if original else None,
            account_created=user.created,
            followers=user.followers_count,
            following=user.friends_count,
            bare_profile=is_bare(
                bool(user.raw_description or user.description),
                None if picture is None else "default_profile" not in picture,
            ),
        )

    def _geotag(self) -> Geo | None:
        """For a tagged place the coordinates are a corner of its box, so its name comes first."""
        if (place := self.place) and place.type not in ("poi", "neighborhood"):
            return geotag(None, kind=place.type, name=place.name, country=place.country_code)
        return Geo(lat=at.latitude, lon=at.longitude) if (at := self.coordinates) else None
