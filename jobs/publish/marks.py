"""Marking the history that moderators kept off the boards."""

from collections.abc import Sequence

from serving.moderation.terms import Terms
from sinks.history.decisions import Ban
from sinks.history.rows import Rows


def mark_suppressed(rows: Rows, bans: Sequence[Ban]) -> None:
    """An episode is marked if a ban covered any of it, and a snapshot if one covered its minute."""
    oldest = min((episode.trended_at for episode in rows.episodes), default=0)
    bans = [ban for ban in bans if ban.until > oldest]
    banned = _terms(bans)
    covering: dict[tuple[int, str, str], list[Ban]] = {}
    for episode in rows.episodes:
        names = [name for name in (episode.topic, *episode.aliases) if banned.found_in(name)]
        found = [
            ban
            for ban in (bans if names else ())
            if ban.since <= episode.last_seen_at
            and episode.trended_at < ban.until
            and any(map(_terms([ban]).found_in, names))
        ]
        if found:
            episode.suppressed, episode.suppression_reason = 1, found[-1].reason
            covering[episode.woeid, episode.lang, episode.episode_id] = found
    for line in rows.snapshots:
        found = covering.get((line.woeid, line.lang, line.episode_id), [])
        line.suppressed = int(any(ban.since <= line.as_of < ban.until for ban in found))


def _terms(bans: Sequence[Ban]) -> Terms:
    return Terms(
        [ban.topic for ban in bans if not ban.is_pattern],
        [ban.topic for ban in bans if ban.is_pattern],
    )
