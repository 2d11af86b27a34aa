"""Lists of known bots, as control records."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import msgspec
from xopen import xopen

from jobs.kafka.pacemaker import now_ms
from jobs.kafka.sender import NO_TIME, Sender
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.topic import create_topics, open_topic
from udfs.errors import UserError
from udfs.posts.native import Notice
from udfs.posts.post import LONGEST_NAME

SLICE_ROWS = 10_000


def read_accounts(files: Iterable[Path]) -> list[str]:
    """Each account once. Blank lines, and those that start with #, are passed over."""
    accounts = {account: None for file in files for account in _accounts_in(file)}
    if not accounts:
        raise UserError("the list has no account in it")
    return list(accounts)


def send_verdicts(kafka: KafkaSettings, accounts: Sequence[str], are_bots: bool) -> None:
    """They take effect at the stream's own time, so a backfill finds them where the job did."""
    create_topics(kafka)
    with open_topic(kafka) as topic:
        present = topic.stream_time()
    with closing(Sender(kafka, kafka.topic)) as sender:
        for count, account in enumerate(accounts, 1):
            notice = Notice("bot" if are_bots else "not_bot", present or now_ms(), user_id=account)
            sender.send(msgspec.json.encode(notice), present or NO_TIME)
            if count % SLICE_ROWS == 0:
                sender.flush()
        sender.flush()


def _accounts_in(file: Path) -> list[str]:
    try:
        with xopen(str(file), encoding="utf-8-sig") as text:
            lines = [(number, line.strip()) for number, line in enumerate(text, 1)]
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise UserError(f"cannot read {file}: {error}") from None
    return [_account(line, f"{file}, line {n}") for n, line in lines if line and line[0] != "#"]


def _account(line: str, where: str) -> str:
    if len(line) > LONGEST_NAME or any(mark in line for mark in '{",;\t\0'):
        raise UserError(f"{where} is not an account's id: a list has one on each line, and no more")
    return line
