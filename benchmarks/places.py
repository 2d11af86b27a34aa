"""How many posts a profile's location places, and how often their geotags agree.

The posts are those in $GROUNDSWELL_DATA.
"""

import csv
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from xopen import xopen

from udfs.places.locator import Geo, Locator
from udfs.places.settings import PlaceSettings
from udfs.places.tree import WORLD, Places
from udfs.posts.formats.twitter_v1 import Tweet
from udfs.posts.tables.cells import point_in

TWEETS = {
    "sample stream, 2019": "sample-stream/*",
    "geotagged streams": "formats/twitter-v1/*stream-*.jsonl",
    "breaking news, 2014-15": "pheme/*",
}
AIRLINES = "formats/exports/airline-2015.csv"


class Sighting(NamedTuple):
    account: str
    geotag: Geo | None
    profile: str | None


class Score(NamedTuple):
    accounts: int
    placed: float  # Of all accounts, by geotag or profile.
    geotagged: int
    covered: float  # Of geotagged accounts, those that the profile alone places.
    same_country: float  # Of those.
    same_city: float  # Of those that both the profile and the geotag put in a city.


def from_tweets(paths: list[Path]) -> Iterator[Sighting]:
    decode = msgspec.json.Decoder(Tweet, strict=False).decode
    for path in paths:
        with xopen(path, "rb") as lines:
            for tweet in (decode(line) for line in lines if b'"screen_name"' in line):
                yield Sighting(str(tweet.user.id), tweet.geotag(), tweet.user.location)


def from_airlines(path: Path) -> Iterator[Sighting]:
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            geotag = point_in(row["tweet_coord"], "tweet_coord")
            yield Sighting(row["name"], geotag, row["tweet_location"])


def score(sightings: Iterator[Sighting]) -> Score:
    """Each account counts once, by its first geotagged post."""
    locator, places = Locator(PlaceSettings()), Places(PlaceSettings())
    accounts: dict[str, tuple[int, int]] = {}
    for account, geotag, profile in sightings:
        if accounts.get(account, (WORLD,))[0] == WORLD:
            accounts[account] = locator.place(geotag, None), locator.place(None, profile)
    tagged = [pair for pair in accounts.values() if pair[0] != WORLD]
    both = [(places.by_id[tag], places.by_id[said]) for tag, said in tagged if said != WORLD]
    cities = [(tag, said) for tag, said in both if tag.kind == said.kind == "city"]
    return Score(
        accounts=len(accounts),
        placed=sum(pair != (WORLD, WORLD) for pair in accounts.values()) / len(accounts),
        geotagged=len(tagged),
        covered=len(both) / len(tagged),
        same_country=sum(tag.country_code == said.country_code for tag, said in both) / len(both),
        same_city=sum(tag == said for tag, said in cities) / len(cities),
    )


def main() -> None:
    if not (named := os.environ.get("GROUNDSWELL_DATA")):
        print("Places: skipped, because GROUNDSWELL_DATA does not name a folder of real posts.")
        return
    data = Path(named)
    samples = {name: from_tweets(sorted(data.glob(pattern))) for name, pattern in TWEETS.items()}
    samples["airline passengers, 2015"] = from_airlines(data / AIRLINES)
    print(f"{'':26}" + "".join(f"{name.replace('_', ' '):>14}" for name in Score._fields))
    for name, sightings in samples.items():
        cells = (f"{n:14,}" if isinstance(n, int) else f"{n:14.1%}" for n in score(sightings))
        print(f"{name:26}{''.join(cells)}")
