"""Shards: the fixed set of keys that state lives under, whatever the job's parallelism."""

import mmh3


def region_shard(woeid: int, lang: str | None, shards: int) -> int:
    """The shard that makes the boards of a region, or of one language in it."""
    return mmh3.hash(f"{woeid}/{lang or ''}", signed=False) % shards
