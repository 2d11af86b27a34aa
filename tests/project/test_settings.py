import re
from pathlib import Path

import pytest

from jobs import manual
from jobs.settings import TABLES, load, table_named
from tests.support.servers import groundswell
from udfs.errors import UserError
from udfs.scoring.settings import ScoringSettings

ROOT = Path(__file__).parents[2]


def test_the_environment_overrides_the_file(tmp_path, monkeypatch):
    (file := tmp_path / "my.toml").write_text("\ufeff[scoring]\nmin_accounts = 9\nmin_ratio = 4")
    monkeypatch.setenv("GROUNDSWELL_CONFIG", str(file))
    monkeypatch.setenv("GROUNDSWELL_SCORING__MIN_RATIO", "5")
    assert load(ScoringSettings) == ScoringSettings(min_accounts=9, min_ratio=5)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("SCORING__MIN_RATIO", "lots", "scoring.min_ratio"),
        ("SCORING__MIN_RATIOS", "3", "scoring.min_ratios"),
        ("SCORES__MIN_RATIO", "3", "'scores'"),
    ],
)
def test_a_bad_setting_is_refused_by_name(monkeypatch, name, value, cause):
    monkeypatch.setenv(f"GROUNDSWELL_{name}", value)
    with pytest.raises(UserError, match=cause):
        load(ScoringSettings)


def test_a_flag_reaches_the_command():
    run = groundswell("--set", "counting.rows=1000", "explain", "a", "none", status=1)
    assert "counting.rows" in run.stderr


def test_the_manual_is_up_to_date():
    assert (ROOT / "docs/settings.md").read_text() == "\n".join([*manual.lines(), ""])


@pytest.mark.parametrize("table", TABLES)
def test_every_setting_is_explained_and_used(table):
    files = (
        f for part in ("udfs", "sinks", "serving", "jobs") for f in (ROOT / part).rglob("*.py")
    )
    used = set(re.findall(r"\.(\w+)", "".join(file.read_text() for file in files)))
    fields = table_named(table).model_fields
    assert [
        name for name, field in fields.items() if not field.description or name not in used
    ] == []
