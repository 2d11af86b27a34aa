"""The real streams, and the model-labelled events in them."""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import polars as pl

from benchmarks.quality.listing import Target, folded
from benchmarks.quality.product import Showing
from jobs.reading.files import read_posts
from jobs.reading.order import in_time_order
from jobs.reading.report import Report
from jobs.settings import load
from udfs.places.settings import PlaceSettings
from udfs.posts.settings import InputSettings

CITY = "football/mancity-newcastle.csv"
SWANSEA = "football/swansea-everton.csv"
CLASICO = "football/realmadrid-barcelona.csv"
SYDNEY = "pheme/sydneysiege.jsonl.gz"
GERMANWINGS = "pheme/germanwings-crash.jsonl.gz"
AIRLINES = "formats/exports/airline-2015.csv"
SAMPLE = "sample-stream"
TROLLS = "campaigns/ira-2015-11.csv.gz"
MATCHES = (CITY, SWANSEA, CLASICO)


def _known(terms: str, onset: str, minutes: int, words: str = "") -> Target:
    second = int(datetime.fromisoformat(onset).replace(tzinfo=UTC).timestamp())
    related = frozenset(map(folded, words.split()))
    return Target(tuple(terms.split("|")), second, second + 60 * minutes, related)


_GOAL = "goal goals scores scored header "
FOOTBALL = {
    CITY: [
        _known("Mitrovic", "2015-10-03 14:17:40", 10, _GOAL + "aleksandar mitro 0-1"),
        _known("Aguero", "2015-10-03 14:42:00", 10, _GOAL + "sergio kun @aguerosergiokun 1-1"),
        _known("hat-trick", "2015-10-03 15:09:00", 3, "hat trick hatrick aguero sergio kun 3-1"),
        _known("Bruyne", "2015-10-03 15:12:10", 10, "kevin kdb @debruynekev 4-1"),
    ],
    SWANSEA: [_known("Mirallas", "2015-09-19 15:54:10", 10, "kevin red card sent")],
}
# Each onset is when the topic had 15 accounts in an hour.
SLOW = {
    SYDNEY: [
        _known("#illridewithyou", "2014-12-15 09:10:07", 120),
        _known("Monis", "2014-12-15 14:00:09", 120, "man haron iranian"),
    ],
    GERMANWINGS: [_known("Lubitz", "2015-03-26 12:04:25", 120, "andreas")],
    AIRLINES: [_known("fleek", "2015-02-23 18:15:31", 240, "fleet fleet's")],
}
QUIZ = {CLASICO: [_known("#ClasicoEnTDN", "2015-11-21 18:40:54", 10)]}
SPAM = [
    _known("beggar", "2015-10-03 13:59:34", 10),
    _known("stream", "2015-10-03 14:13:12", 3),
    _known("#BUYMAGNETSONITUNES", "2015-10-03 15:35:49", 10),
]
HOAX = _known("#KochFarms", "2015-11-26 22:12:00", 6 * 60)


@cache
def records(path: Path) -> pl.DataFrame:
    batches = read_posts([path], Report(), load(InputSettings), load(PlaceSettings))
    return pl.concat(in_time_order(batches))


@cache
def showing(path: Path) -> Showing:
    return Showing(in_time_order([records(path)]))
