"""Small streams written by hand, over a background in which nothing happens."""

import random
from itertools import count

import msgspec
import polars as pl

from jobs import direct
from jobs.dataflow import JobSettings
from udfs.posts import native
from udfs.posts.post import Post
from udfs.posts.record import POSTS, Kind

NOON = 1_772_452_800
WORLD, USA, UK, LONDON = 1, 23424977, 23424975, 44418
WORDS = [
    *("garden", "window", "coffee", "letter", "bridge", "winter", "market", "dinner", "school"),
    *("pencil", "ticket", "forest", "mirror", "basket", "engine", "pocket", "island", "candle"),
    *("button", "silver", "valley", "carpet", "ladder", "bottle", "street", "pillow", "jacket"),
    *("kitchen", "blanket", "picture", "village", "teacher", "library", "balloon", "chimney"),
    *("river", "table", "cloud", "stone", "bread", "chair", "train", "glass", "horse", "paper"),
]


class Stream:
    """Times are in seconds from `NOON`."""

    def __init__(self, seconds=1800, rate=2, places=(WORLD,)):
        self._chance, self._ids, self.posts = random.Random(0), count(), []
        for n in range(round(seconds * rate)):
            self.post(n / rate, self.remark(), place=self._chance.choice(places))

    def remark(self):
        return " and the ".join(self._chance.sample(WORDS, 4))

    def post(self, second, text, author=None, **facts):
        number = next(self._ids)
        facts = {"id": f"p{number}", "author": author or f"a{number}", "lang": "en"} | facts
        self.posts.append(Post(time=int(1000 * (NOON + second)), text=text, **facts))
        return self.posts[-1]

    def surge(self, subject, start, accounts=60, seconds=120, **facts):
        """Each account says it in words of its own."""
        times = (start + seconds * n / accounts for n in range(accounts))
        return [self.post(t, f"so {subject} is the {self.remark()}", **facts) for t in times]

    def notice(self, second, kind, **fields):
        self.posts.append(Post(kind=kind.value, time=int(1000 * (NOON + second)), **fields))

    def delete(self, post, after):
        self.notice(post.time / 1000 - NOON + after, Kind.DELETE, id=post.id, author=post.author)

    @property
    def records(self):
        rows = map(msgspec.structs.astuple, self.posts)
        return pl.DataFrame(list(rows), POSTS, orient="row").sort("time", maintain_order=True)

    def save(self, path):
        path.write_bytes(b"\n".join(native.lines(self.records)))
        return path

    def boards(self, woeid=WORLD, lang=None):
        made = direct.boards([self.records], JobSettings.load())
        return [board for board in made if woeid in (None, board.woeid) and board.lang == lang]


def names(boards, kind="trends"):
    return {trend.name for board in boards for trend in getattr(board, kind)}


def at(boards, second):
    return [board for board in boards if board.as_of <= NOON + second][-1]
