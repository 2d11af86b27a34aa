"""What the posts of an event say: a story from stories.toml, told in one of several voices."""

import random
import re
import string
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec
import wordfreq

from jobs.simulator.kinds import Voice

Remarks = Callable[[random.Random], str]
"""A source of the personal words that people put around the news."""

_CHOICE = re.compile(r"\[([^][]*)]")
_STEMS = (
    "Vel Kor Ash Bran Cal Dun Eld Fen Gal Hal Ist Jor Kel Lor Mar Nor Orl Pel Quin Ros Sel Tor "
    "Ul Var Wen Yar Zel Ald Bel Cor Dar Ev Fal Gren Hol Ith Lun Mor Ost Tam"
)
_ENDINGS = (
    "mont wick dale vane thorn mere dria vex lith nova quist dor lune zar brook "
    "stead vik tara rion gard mora vion crest fell wyn"
)
_NAMES = [
    stem + link + ending
    for stem in _STEMS.split()
    for link in ("a", "e", "i", "o", "en", "ar")
    for ending in _ENDINGS.split()
]


class Story(msgspec.Struct, frozen=True):
    """In its texts, `[a|b]` is a choice, and `{name}` and `{other}` are invented names."""

    subject: str
    tag: str
    claims: list[str]
    mood: Literal["glad", "plain", "worried", "selling"] = "plain"
    shouts: list[str] = []
    category: str | None = None


class _Book(msgspec.Struct):
    remarks: dict[str, list[str]]
    stories: dict[str, Story]


@cache
def book() -> _Book:
    text = files(__package__).joinpath("stories.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), _Book)


def invented_name(number: int) -> str:
    """A name that is no word. The first 6,000 numbers give 6,000 different ones."""
    return _NAMES[number * 2741 % len(_NAMES)]


class Teller:
    """Writes the posts of one event. Each public method is a voice."""

    def __init__(self, story: Story, names: tuple[str, str], remarks: Remarks | None) -> None:
        self._story = story
        self._names = {"name": names[0], "other": names[1]}
        self._remark = remarks or self._stock_remark
        self._random = random.Random(names[0])
        self._tag = story.tag.format(**self._names)
        self._subject = story.subject.format(**self._names)
        self._prepared = [
            f"{self._claim()}. {self._remark(self._random)} {self._tag}"
            for _ in range(self._random.randint(8, 40))
        ]
        self._form = self._random.choice(story.claims)

    def write(self, voice: Voice, count: int) -> list[str]:
        return [getattr(self, voice)() for _ in range(count)]

    def news(self) -> str:
        """In the writer's own words: some pass the news on, and more only react to it."""
        remark, style = self._remark(self._random), self._random.random()
        if style < 0.15:
            text = self._claim() + self._maybe(0.6, f" https://example.com/{self._noise(7)}")
        elif style < 0.4:
            text = f"{self._claim()}. {remark}"
        elif style < 0.55:
            text = f"{remark}. {self._claim()}"
        else:
            subject = self._random.choice([self._subject, self._subject, self._tag])
            lead = self._spin(self._random.choice(book().remarks["lead"]), subject=subject)
            text = f"{lead} {remark}"
        text += self._maybe(0.45 if self._names["name"] in text else 1, f" {self._tag}") * (
            self._tag not in text
        )
        return text.lower() if self._random.random() < 0.15 else text[0].upper() + text[1:]

    def shout(self) -> str:
        text = self._spin(self._random.choice(self._story.shouts))
        return self._random.choice([text, text, text.lower(), text.upper()])

    def copy(self) -> str:
        return self._prepared[0]

    def bank(self) -> str:
        return self._random.choice(self._prepared)

    def template(self) -> str:
        return f"{self._spin(self._form)} {self._tag} {self._noise(4)}"

    def reply(self) -> str:
        return f"@{self._noise(8)} {self._spin(self._form)} {self._tag}"

    def salad(self) -> str:
        """Dictionary words in no order, so that no two posts are alike."""
        words = self._random.sample(_dictionary(), self._random.randint(3, 7))
        return " ".join([*words, self._tag])

    def stuffed(self) -> str:
        bait = self._random.sample(book().remarks["bait"], 6)
        pitch = self._spin(self._random.choice(book().remarks["selling"]))
        return " ".join([pitch, f"https://example.net/{self._noise(6)}", self._tag, *bait])

    def _claim(self) -> str:
        return self._spin(self._random.choice(self._story.claims))

    def _stock_remark(self, chance: random.Random) -> str:
        remarks = book().remarks
        return self._spin(chance.choice(remarks[self._story.mood] + remarks["any"]))

    def _spin(self, form: str, **more: str) -> str:
        def choose(choice: re.Match[str]) -> str:
            return self._random.choice(choice[1].split("|"))

        return _CHOICE.sub(choose, form).format(**self._names, **more)

    def _maybe(self, share: float, text: str) -> str:
        return text if self._random.random() < share else ""

    def _noise(self, length: int) -> str:
        return "".join(self._random.choices(string.ascii_lowercase + string.digits, k=length))


@cache
def _dictionary() -> list[str]:
    return [word for word in wordfreq.top_n_list("en", 20_000, "small")[500:] if word.isalpha()]
