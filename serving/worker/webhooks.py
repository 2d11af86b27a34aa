"""Signed webhooks, delivered at least once under an idempotency key."""

import hashlib
import hmac
import logging
from collections.abc import Iterator
from typing import Any

import requests
from msgspec import Struct, json
from msgspec.structs import replace

from serving.worker.extension import Step
from sinks.redis.events import TrendEvent

MOST_ATTEMPTS = 20
LONGEST_WAIT_SECONDS = 300

log = logging.getLogger(__name__)


class Delivery(Struct, kw_only=True):
    event: TrendEvent
    attempts: int = 0


def key_for(*parts: object) -> str:
    return hashlib.sha256(json.encode(parts)).hexdigest()[:32]


def deliver[D: Delivery](
    step: Step[D], payload: dict[str, Any], url: str, secret: str, timeout: float, now: float
) -> Iterator[Step[D]]:
    """Post it. If that fails, yield the step again, for later."""
    key = key_for(step.id)
    failure = _post(url, json.encode({"id": key} | payload), key, secret, timeout, int(now))
    attempts = step.work.attempts + 1
    if failure and attempts < MOST_ATTEMPTS:
        log.warning("webhook %s failed (%s), and will be tried again", key, failure)
        wait = min(2**step.work.attempts, LONGEST_WAIT_SECONDS)
        yield Step(step.id, replace(step.work, attempts=attempts), now + wait)
    elif failure:
        log.error("webhook %s failed (%s), and is given up", key, failure)


def _post(url: str, body: bytes, key: str, secret: str, timeout: float, now: int) -> str | None:
    """What went wrong, if anything. It leaves out the address, which may hold a secret."""
    signature = hmac.new(secret.encode(), b"%d.%b" % (now, body), "sha256").hexdigest()
    headers = {
        "Content-Type": "application/json",
        "Idempotency-Key": key,
        "Groundswell-Signature": f"t={now},v1={signature}",
    }
    try:
        with requests.post(
            url, body, headers=headers, timeout=timeout, allow_redirects=False, stream=True
        ) as reply:
            return None if 200 <= reply.status_code < 300 else f"status {reply.status_code}"
    except requests.RequestException as error:
        return type(error).__name__
