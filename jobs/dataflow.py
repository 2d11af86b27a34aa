"""The job's steps and what each one takes in, with no word yet of what runs them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from jobs.settings import load
from jobs.stack.tools import spacy_model
from udfs.counting.settings import CountingSettings
from udfs.counting.topics import Topics
from udfs.evidence.recall import Recall
from udfs.parcels import Cargo, Step
from udfs.places.settings import PlaceSettings
from udfs.places.tree import Places
from udfs.posts.settings import InputSettings
from udfs.ranking.assessor import Assessor
from udfs.ranking.boards import Boards
from udfs.ranking.editor import Editor
from udfs.ranking.settings import RankingSettings
from udfs.scoring.settings import ScoringSettings
from udfs.trust.accounts import Accounts
from udfs.trust.court import Court
from udfs.trust.settings import TrustSettings


@dataclass(frozen=True)
class JobSettings:
    input: InputSettings
    places: PlaceSettings
    trust: TrustSettings
    counting: CountingSettings
    scoring: ScoringSettings
    ranking: RankingSettings

    @classmethod
    def load(cls) -> JobSettings:
        return cls(**{name: load(kind) for name, kind in cls.__annotations__.items()})

    @cached_property
    def tree(self) -> Places:
        return Places(self.places)


class Stage(NamedTuple):
    name: str  # Also its uid in savepoints.
    takes: frozenset[Cargo]
    make: Callable[[int, JobSettings], Step]  # The step for one shard.


def _accounts(shard: int, settings: JobSettings) -> Step:
    return Accounts(shard, settings.trust, settings.counting)


def _topics(shard: int, settings: JobSettings) -> Step:
    return Topics(shard, settings.tree, settings.counting, settings.scoring)


def _recall(_: int, settings: JobSettings) -> Step:
    return Recall(settings.tree, settings.counting)


def _boards(shard: int, settings: JobSettings) -> Step:
    court = Court(settings.trust, settings.scoring.min_accounts)
    assessor = Assessor(court, settings.scoring, spacy_model())
    return Boards(shard, assessor, Editor(settings.tree, settings.ranking, assessor))


ACCOUNTS = Stage("accounts", frozenset({Cargo.RECORDS}), _accounts)
TOPICS = Stage("topics", frozenset({Cargo.VOICES}), _topics)
RECALL = Stage("recall", frozenset({Cargo.POSTS, Cargo.REMOVALS, Cargo.SUMMONS}), _recall)
BOARDS = Stage(
    "boards",
    frozenset({Cargo.READINGS, Cargo.WITNESSES, Cargo.REMOVALS, Cargo.PULSES, Cargo.CLEARANCES}),
    _boards,
)
STAGES = (ACCOUNTS, TOPICS, RECALL, BOARDS)  # A parcel goes to each later stage that takes it.


def warm_up() -> None:
    """Compile the kernels and build their tables now, so that the first job need not."""
    from jobs.direct import boards
    from jobs.simulator.stream import Plan, Simulation

    for _ in boards(Simulation(Plan(rate=2, seconds=1800)).frames(), JobSettings.load()):
        pass
