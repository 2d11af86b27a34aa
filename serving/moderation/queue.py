"""The review queue: one case for each topic, in however many regions it waits."""

from collections import defaultdict
from typing import NamedTuple

from serving.boards.snapshot import Snapshot
from serving.moderation.terms import name_key
from udfs.ranking.board import Board, Trend


class Case(NamedTuple):
    trend: Trend  # As it stands where it is most suspicious, or else largest.
    board: Board
    woeids: list[int]


def cases(snapshot: Snapshot) -> dict[str, Case]:
    """By key, with the most talked-about topic first."""
    sightings: dict[str, list[tuple[Trend, Board]]] = defaultdict(list)
    for edition in snapshot.editions():
        for trend in filter(snapshot.is_current, edition.waiting):
            sightings[name_key(trend.name)].append((trend, edition.board))
    found = {
        key: Case(*max(seen, key=_gravity), sorted({board.woeid for _, board in seen}))
        for key, seen in sightings.items()
    }
    return dict(sorted(found.items(), key=lambda pair: -pair[1].trend.volume_1h))


def case_of(topic: str, snapshot: Snapshot) -> Case | None:
    """The case that goes by this name, or else has it as an alias."""
    key, waiting = name_key(topic), cases(snapshot)
    by_alias = (case for case in waiting.values() if key in map(name_key, case.trend.aliases))
    return waiting.get(key) or next(by_alias, None)


def _gravity(sighting: tuple[Trend, Board]) -> tuple[float, int]:
    trend, _ = sighting
    return trend.suspicion.score if trend.suspicion else 0, trend.volume_1h
