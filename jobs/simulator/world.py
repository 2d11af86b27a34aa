"""Where accounts live, what they speak, and when they are awake."""

from collections import Counter

import numpy as np

from jobs.simulator.chance import Floats, Ints
from udfs.places.settings import PlaceSettings
from udfs.places.tree import WORLD, Places

# Each language's countries, with their rough shares of all posts. Others speak English.
_SPEAKERS: dict[str, dict[str, float]] = {
    "en": {"US": 24, "GB": 8, "CA": 2.5, "AU": 2, "IN": 3, "PH": 2, "NG": 1, "ZA": 1, "IE": 0.5},
    "es": {"MX": 3, "ES": 3, "AR": 2.5, "CO": 1.2, "CL": 0.7, "VE": 0.6, "PE": 0.4},
    "pt": {"BR": 7, "PT": 0.4},
    "ja": {"JP": 10},
    "ar": {"SA": 2.5, "EG": 0.8, "AE": 0.4},
    "id": {"ID": 3},
    "tr": {"TR": 2.5},
    "fr": {"FR": 2.5},
    "ko": {"KR": 2},
    "de": {"DE": 1.5, "AT": 0.2},
    "it": {"IT": 1},
    "ru": {"RU": 1},
}
LANGUAGES = tuple(_SPEAKERS)
_COUNTRIES = {
    country: (language, share)
    for language, countries in enumerate(_SPEAKERS.values())
    for country, share in countries.items()
}
_SMALL_COUNTRY = (0, 0.03)

# Posts in each local hour from midnight, as a share of the busiest hour's.
_AWAKE = np.array(
    [
        *(0.6, 0.4, 0.28, 0.22, 0.2, 0.25, 0.4, 0.58, 0.7, 0.75, 0.78, 0.8),
        *(0.85, 0.83, 0.8, 0.8, 0.82, 0.86, 0.9, 0.95, 1.0, 1.0, 0.95, 0.8, 0.6),
    ]
)


class World:
    """Every country and town as a home, in arrays that are indexed alike."""

    def __init__(self) -> None:
        self._places = Places(PlaceSettings())
        homes = [place for place in self._places.by_id.values() if place.woeid != WORLD]
        countries = [_COUNTRIES.get(home.country_code or "", _SMALL_COUNTRY) for home in homes]
        self.woeid = np.array([home.woeid for home in homes])
        self.is_town = np.array([home.parent != WORLD for home in homes])
        self.language = np.array([language for language, _ in countries])
        self._hours_ahead = np.array([(home.longitude or 0) / 15 for home in homes])
        parts = _parts_of_country([home.country_code for home in homes])
        shares = parts * [share for _, share in countries]
        self.share: Floats = shares / shares.sum()

    def awake(self, homes: Ints, seconds: Floats) -> Floats:
        """How busy each home is at each epoch second, from 0 to 1, by the sun."""
        hours = (seconds / 3600 + self._hours_ahead[homes]) % 24
        return np.asarray(np.interp(hours, np.arange(25), _AWAKE))

    def mean_awake(self, start: float, end: float) -> float:
        homes = np.arange(len(self.share))
        moments = np.linspace(start, min(end, start + 7 * 86400), 97)
        return float(np.mean([self.awake(homes, moment) @ self.share for moment in moments]))

    def within(self, region: int) -> Floats:
        """Each home's share of the posts in a region."""
        inside = [region in self._places.lineage(woeid) for woeid in self.woeid.tolist()]
        return np.where(inside, self.share / self.share[inside].sum(), 0)


def _parts_of_country(countries: list[str | None]) -> Floats:
    """Each home's part of its own country, by Zipf's law."""
    seen: Counter[str | None] = Counter()
    ranks = []
    for country in countries:
        seen[country] += 1
        ranks.append(seen[country])
    harmonic = np.cumsum(1 / np.arange(1, max(ranks) + 1))
    return np.asarray(1 / np.array(ranks) / harmonic[[seen[country] - 1 for country in countries]])
