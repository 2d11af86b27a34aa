import csv
import io
import json

import pytest
from typer.testing import CliRunner

from jobs.cli import app
from jobs.publish.courier import Courier, Load
from jobs.stack.process import LOOPBACK, free_port
from sinks.decisions import Decision
from sinks.history import reading, writing
from sinks.history.rows import Rows, rows_of
from sinks.history.schema import MIGRATIONS, open_history
from sinks.history.settings import HistorySettings
from tests.support.boards import LONDON, WORLD, board, trend
from udfs.errors import UserError

NOON = 1_772_452_800
DAY = 86_400


def stay(name, start, end, woeid=WORLD, **fields):
    """The rows of one episode, alone on its board. It is still running if `end` is negative."""
    listed = trend(name, id=f"{name} {start}", started_at=start, **fields)
    times = sorted({start, *range(start - start % 60 + 60, abs(end), 60)})
    parts = [rows_of(board(listed, woeid=woeid, as_of=t), [listed.id] * (t > start)) for t in times]
    if end > 0:
        parts.append(rows_of(board(woeid=woeid, as_of=end, ended=[listed]), [listed.id]))
    return Rows.joined(parts)


def write(history, *stays):
    with open_history(history) as tables:
        writing.write(tables, Rows.joined(stays))


def spans(history, **where):
    with open_history(history) as tables:
        found = reading.episodes(tables, **where)
    return [(e.topic, e.trended_at, e.left_trending_at) for e in found]


def minutes(history):
    with open_history(history) as tables:
        return [(line.topic, (line.as_of - NOON) // 60) for line in reading.snapshots(tables)]


def test_a_replay_of_older_rows_changes_nothing(history):
    write(history, stay("#goal", NOON + 10, NOON + 150))
    write(history, stay("#goal", NOON + 10, -(NOON + 70)))
    assert spans(history) == [("#goal", NOON + 10, NOON + 150)]
    assert minutes(history) == [("#goal", 1), ("#goal", 2)]


def test_episodes_are_found_by_time_place_and_any_spelling(history):
    write(
        history,
        stay("#SuperBowl", NOON, NOON + 100, aliases=["Chiefs"]),
        stay("fog", NOON + 200, -(NOON + 310), woeid=LONDON),
    )

    def names(**where):
        return [name for name, _, _ in spans(history, **where)]

    assert names(topic="super bowl") == names(topic="#chiefs") == ["#SuperBowl"]
    assert names(woeid=LONDON) == names(since=NOON + 100) == names(since=NOON + 350) == ["fog"]
    assert names(since=NOON + 99, until=NOON + 199) == ["#SuperBowl"]
    assert names(since=NOON + 360) == names(topic="rain") == names(lang="de") == []


def test_text_stays_text(history):
    name = "'); DROP TABLE episodes; -- %(x)s \\ \n\0 {a} 東京 🎉"
    write(history, stay(name, NOON, NOON + 10, aliases=[name]))
    assert spans(history, topic=name) == [(name, NOON, NOON + 10)]
    assert spans(history, lang=name) == []


def test_a_draft_replaces_its_range_and_no_more(history):
    before, stale = stay("before", NOON, NOON + 70), stay("stale", NOON + 130, NOON + 250)
    ongoing = stay("ongoing", NOON + 290, NOON + 500, woeid=LONDON)
    write(history, before, stale, ongoing)
    drafted = [stay("margin", NOON + 10, NOON + 70), stay("new", NOON + 190, NOON + 250)]
    for _ in range(2):
        with open_history(history) as tables:
            writing.start_draft(tables, "draft_")
            writing.write(tables, Rows.joined(drafted), "draft_")
            counts = writing.replace_range(tables, "draft_", NOON + 120, NOON + 300, NOON + 400)
            writing.drop_draft(tables, "draft_")
        assert counts == {"episodes": 1, "snapshots": 1}
        assert [name for name, _, _ in spans(history)] == ["before", "new", "ongoing"]
        assert minutes(history)[:4] == [("before", 0), ("before", 1), ("new", 4), ("ongoing", 6)]


def test_retention_counts_back_from_the_newest_row(history):
    starts = [NOON - days * DAY for days in (4000, 200, 80, 0)]
    write(history, *(stay(str(n), start, start + 10) for n, start in enumerate(starts)))
    with open_history(history) as tables:
        writing.prune(tables, history)
    assert [name for name, _, _ in spans(history)] == ["1", "2", "3"]
    assert [name for name, _ in minutes(history)] == ["2", "3"]


def test_tables_from_a_newer_release_are_refused(history):
    with open_history(history) as tables:
        tables.insert("migrations", [{"version": len(MIGRATIONS) + 1}])
    with pytest.raises(UserError, match="newer Groundswell"):
        spans(history)


def test_decisions_are_kept_and_mark_what_they_suppressed(history):
    ban = Decision(
        id="1", at=NOON + 70, moderator="m", action="spam", topic="scam coin", reason="r"
    )
    undo = Decision(id="2", at=NOON + 130, moderator="m", action="undo", topic="", undoes="1")
    stays = [
        stay("#ScamCoin", NOON + 10, NOON + 190),
        stay("#ScamCoin", NOON + 200, NOON + 210),
        stay("fog", NOON + 70, NOON + 110),
    ]
    for _ in range(2):
        courier = Courier(history, lambda: [ban, undo])
        courier.take(0, Load(1, Rows.joined(stays)))
        courier.deliver()
    with open_history(history) as tables:
        assert [e.suppression_reason for e in reading.episodes(tables)] == ["r", "", ""]
        assert [line.suppressed for line in reading.snapshots(tables)] == [0, 1, 0]
        assert len(tables.run("SELECT id FROM decisions")) == 2


def test_an_absent_server_is_named_without_its_password():
    port = free_port()
    with pytest.raises(UserError, match=f"ClickHouse at {LOOPBACK}:{port}") as refusal:
        spans(HistorySettings(url=f"clickhouse://me:hunter2@{LOOPBACK}:{port}"))
    assert "hunter2" not in str(refusal.value)


@pytest.fixture
def ask(tmp_path, monkeypatch):
    monkeypatch.setenv("GROUNDSWELL_HISTORY__FOLDER", str(tmp_path))
    stays = stay("=1+1\x1b[2J[red]", NOON, NOON + 90), stay("fog", NOON, -(NOON + 90), woeid=LONDON)
    write(HistorySettings(folder=tmp_path), *stays)
    return lambda *flags: (
        CliRunner().invoke(app, ["history", *flags], catch_exceptions=False).output
    )


def test_the_command_answers_both_questions(ask):
    [line] = json.loads(ask("--place", "london", "--at", "2026-03-02 12:01:40", "--format", "json"))
    assert (line["as_of"], line["rank"], line["topic"]) == ("2026-03-02T12:01:00Z", 1, "fog")
    [episode] = json.loads(ask("#Fog", "--format", "json"))
    assert (episode["place"], episode["left_trending_at"]) == ("London", None)
    assert ask("--from", "2026-03-03") == "Nothing trended.\n"
    with pytest.raises(UserError, match="no place is named 'Atlantis'"):
        ask("--place", "Atlantis")
    with pytest.raises(UserError, match="--at: 'noon' is not a time"):
        ask("--at", "noon")


def test_a_topic_is_no_formula_markup_or_escape(ask):
    [row] = csv.DictReader(io.StringIO(ask("--format", "csv")))
    assert row["topic"] == "'=1+1\\x1b[2J[red]"
    assert "=1+1\\x1b[2J[red]" in ask()
