"""The one post record. Every format is mapped onto it, and it travels in columnar batches."""

from enum import IntEnum

import polars as pl


class Kind(IntEnum):
    """What a record says. Everything but a post is a notice, and is never counted."""

    POST = 0
    DELETE = 1  # The post `id` is gone.
    TAKEDOWN = 2  # Every post by `author` is gone.
    HEARTBEAT = 3  # Event time has reached `time`.
    BOT = 4  # `author` is a known bot from `time` on.
    NOT_BOT = 5
    CLEAR = 6  # A moderator has cleared the topic `text`, in every region, for a day.


POSTS = pl.Schema(
    {
        "kind": pl.UInt8,
        "time": pl.Int64,  # Epoch milliseconds. Null if a notice has none to be trusted.
        "id": pl.String,  # Never null for a post: one is derived where the source has none.
        "author": pl.String,  # The account's stable id, or its handle where there is no other.
        "handle": pl.String,  # Null where it is unknown, or the same as `author`.
        "text": pl.String,  # Plain and whole. A repost carries the text that it repeats.
        "topics": pl.String,  # Topics given beside the text, one a line. Null if there are none.
        "lang": pl.String,  # ISO 639, lower case, no region. Null if unknown.
        "place": pl.UInt32,  # The WOEID of the smallest region known; 1 is the world.
        "repost_of": pl.String,  # The original's id, "" if that is unknown. Null if not a repost.
        "sensitive": pl.Boolean,  # Counted, but never shown. Not null.
        # Facts about the account. Null means unknown, which is neutral.
        "account_created": pl.Int64,  # Epoch milliseconds.
        "followers": pl.Int32,
        "following": pl.Int32,
        "bare_profile": pl.Boolean,  # Neither a biography nor a picture of its own.
        "bot": pl.Boolean,  # The account says that it is automated.
        "age_group": pl.String,
    }
)
