"""Simulated posts as the lines of Twitter's v1.1 streaming API."""

from functools import cache

import polars as pl

from udfs.places.settings import PlaceSettings
from udfs.places.tree import WORLD, Places
from udfs.posts.record import Kind


def lines(posts: pl.DataFrame) -> list[bytes]:
    placed = posts.join(_places(), on="place", how="left", maintain_order="left")
    is_post = pl.col("kind") == int(Kind.POST)
    line = pl.when(is_post).then(_tweet().struct.json_encode())
    encoded = placed.select(line.otherwise(_deletion().struct.json_encode()).cast(pl.Binary))
    return encoded.to_series().to_list()


def _tweet() -> pl.Expr:
    is_repost = pl.col("repost_of").is_not_null()
    return pl.struct(
        created_at=_date("time"),
        id_str="id",
        text=pl.when(is_repost).then("RT " + pl.col("text").str.head(137)).otherwise("text"),
        source=pl.lit('<a href="https://example.com" rel="nofollow">Simulator</a>'),
        truncated=False,
        user=pl.struct(
            id_str="author",
            name="handle",
            screen_name="handle",
            description=pl.when(~pl.col("bare_profile")).then(pl.lit("A simulated account")),
            protected=False,
            followers_count="followers",
            friends_count="following",
            created_at=_date("account_created"),
            default_profile_image="bare_profile",
        ),
        place="twitter_place",
        retweeted_status=pl.when(is_repost).then(pl.struct(id_str="repost_of", text="text")),
        possibly_sensitive="sensitive",
        lang="lang",
        timestamp_ms=pl.col("time").cast(pl.String),
    )


def _deletion() -> pl.Expr:
    status = pl.struct(id_str="id", user_id_str="author")
    return pl.struct(delete=pl.struct(status=status, timestamp_ms=pl.col("time").cast(pl.String)))


def _date(column: str) -> pl.Expr:
    return pl.from_epoch(column, "ms").dt.strftime("%a %b %d %H:%M:%S +0000 %Y")


@cache
def _places() -> pl.DataFrame:
    by_id = Places(PlaceSettings()).by_id
    known = [place for place in by_id.values() if place.woeid != WORLD]
    objects = [
        {
            "place_type": place.kind,
            "name": place.name,
            "full_name": place.name,
            "country_code": place.country_code,
        }
        for place in known
    ]
    woeids = pl.Series([place.woeid for place in known], dtype=pl.UInt32)
    return pl.DataFrame({"place": woeids, "twitter_place": objects})
