"""Twitter's API v2: pages and stream messages, and tweets that twarc has flattened."""

from msgspec import Struct, field

from udfs.places.locator import Geo, Locator
from udfs.posts.formats.geotags import Point, geotag
from udfs.posts.post import BadRecord, Id, Post, Stamp, is_bare
from udfs.posts.text import language, unescaped
from udfs.posts.times import epoch_ms


class Metrics(Struct, gc=False):
    followers_count: int | None = None
    following_count: int | None = None


class User(Struct, gc=False):
    id: Id | None = None
    username: str | None = None
    location: str | None = None
    description: str | None = None
    profile_image_url: str | None = None
    protected: bool | None = None
    created_at: Stamp | None = None
    public_metrics: Metrics | None = None

    def is_bare(self) -> bool | None:
        picture = self.profile_image_url
        return is_bare(
            None if self.description is None else bool(self.description),
            None if picture is None else "default_profile" not in picture,
        )


class Shape(Struct, gc=False):
    bbox: tuple[float, float, float, float] | None = None


class Place(Struct, gc=False):
    """A tweet's `geo`, or an entry of `includes.places`. Flattening merges the two."""

    id: str | None = None
    place_id: str | None = None
    coordinates: Point | None = None
    place_type: str | None = None
    name: str | None = None
    full_name: str | None = None
    country_code: str | None = None
    geo: Shape | None = None

    def geotag(self) -> Geo | None:
        return geotag(
            self.coordinates.coordinates if self.coordinates else None,
            kind=self.place_type,
            name=self.name or self.full_name,
            country=self.country_code,
            box=self.geo.bbox if self.geo else None,
        )


class Note(Struct, gc=False):
    text: str | None = None


class Content(Struct, kw_only=True, gc=False):
    """What a tweet shares with a tweet that it refers to."""

    id: Id
    type: str | None = None  # How it is referred to.
    text: str | None = None
    note_tweet: Note | None = None
    possibly_sensitive: bool | None = None

    def whole_text(self) -> str | None:
        return (self.note_tweet and self.note_tweet.text) or self.text


class Tweet(Content, kw_only=True, gc=False):
    author_id: Id | None = None
    created_at: Stamp | None = None
    lang: str | None = None
    author: User | None = None
    geo: Place | None = None
    referenced_tweets: list[Content] | None = None

    def read(self, locator: Locator) -> Post | None:
        user = self.author or User()
        if user.protected:
            return None
        original = next((t for t in self.referenced_tweets or () if t.type == "retweeted"), None)
        text = (original and original.whole_text()) or self.whole_text()
        if text is None or self.created_at is None or self.author_id is None:
            raise BadRecord("a tweet needs text, created_at and author_id among its tweet.fields")
        metrics = user.public_metrics or Metrics()
        return Post(
            time=epoch_ms(self.created_at),
            id=str(self.id),
            author=str(self.author_id),
            handle=user.username,
            text=unescaped(text),
            lang=language(self.lang),
            place=locator.place(self.geo.geotag() if self.geo else None, user.location),
            repost_of=str(original.id) if original else None,
            sensitive=bool(self.possibly_sensitive or (original and original.possibly_sensitive)),
            account_created=user.created_at,
            followers=metrics.followers_count,
            following=metrics.following_count,
            bare_profile=user.is_bare(),
        )


class FlatTweet(Tweet, kw_only=True, gc=False):
    """A tweet that stands alone, which only its fields tell from other records."""

    author_id: Id
    created_at: Stamp
    text: str


class Includes(Struct, gc=False):
    users: list[User] = field(default_factory=list)
    tweets: list[Content] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)


class Page(Struct, gc=False):
    data: list[Tweet] | Tweet
    includes: Includes = field(default_factory=Includes)

    def read(self, locator: Locator) -> list[Tweet]:
        """Its tweets, each joined with the account, original and place that it refers to."""
        users = {user.id: user for user in self.includes.users}
        originals = {tweet.id: tweet for tweet in self.includes.tweets}
        places = {place.id: place for place in self.includes.places}
        tweets = self.data if isinstance(self.data, list) else [self.data]
        for tweet in tweets:
            tweet.author = users.get(tweet.author_id, tweet.author)
            if tweet.geo and tweet.geo.place_id and not tweet.geo.coordinates:
                tweet.geo = places.get(tweet.geo.place_id, tweet.geo)
            for reference in tweet.referenced_tweets or ():
                if original := originals.get(reference.id):
                    reference.text = original.whole_text()
                    reference.possibly_sensitive = original.possibly_sensitive
        return tweets
