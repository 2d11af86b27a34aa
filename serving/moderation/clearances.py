"""Tells the job what moderators have cleared.

The hold is lifted on read already, so this can wait until Kafka answers. Every process knows every
clearance, and a mark in Redis says which are dealt with: if one dies first, another takes over.
"""

import logging
import math
import time

from msgspec import json

from serving.intake import Intake
from serving.moderation.ledger import Ledger
from serving.shapes import moment
from sinks.decisions import Decision
from sinks.redis.store import Store
from udfs.errors import UserError

LEASE_SECONDS = 30
_TELLING, _TOLD = b"telling", b"told"

log = logging.getLogger(__name__)


class Messenger:
    def __init__(self, ledger: Ledger, store: Store, intake: Intake) -> None:
        self._ledger, self._store, self._intake = ledger, store, intake
        self._told: set[str] = set()

    def tell_job(self) -> None:
        for clearance in self._ledger.rules(now := time.time()).clearances:
            left = math.ceil((clearance.until or 0) - now)
            if left > 0 and clearance.id not in self._told:
                self._tell(clearance, left)

    def _tell(self, clearance: Decision, seconds_left: int) -> None:
        redis, mark = self._store.client, self._store.key("clearances", clearance.id)
        if redis.set(mark, _TELLING, nx=True, ex=LEASE_SECONDS):
            notice = {"type": "clear", "topic": clearance.topic, "timestamp": moment(time.time())}
            try:
                self._intake([json.encode(notice)])
                redis.set(mark, _TOLD, ex=seconds_left)
            except UserError as error:
                log.warning("the job has yet to hear of a clearance: %s", error)
                redis.delete(mark)
        if redis.get(mark) == _TOLD:
            self._told.add(clearance.id)
