"""The accounts that operators have listed as bots."""

import numpy as np
import polars as pl

from udfs.compiled import Array
from udfs.posts.record import Kind


class BotList:
    def __init__(self) -> None:
        self._accounts: set[int] = set()

    def covers(self, records: pl.DataFrame) -> Array:
        """Which records come from a listed account. Notices among them apply from there on."""
        is_notice = records["kind"].is_in([Kind.BOT, Kind.NOT_BOT])
        listed = np.zeros(len(records), np.bool_)
        if not self._accounts and not is_notice.any():
            return listed
        for at, (kind, account) in enumerate(records.select("kind", "account").rows()):
            if kind == Kind.BOT:
                self._accounts.add(account)
            elif kind == Kind.NOT_BOT:
                self._accounts.discard(account)
            elif account in self._accounts:
                listed[at] = True
        return listed

    def save(self) -> list[int]:
        return sorted(self._accounts)

    def restore(self, saved: list[int]) -> None:
        self._accounts = set(saved)
