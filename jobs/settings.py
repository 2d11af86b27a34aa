"""Settings: defaults, under a TOML file, under the environment, under flags."""

import os
import pkgutil
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError, create_model
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsError

from udfs.errors import UserError
from udfs.tunables import Tunables

# Named, not imported: a command loads only the code whose settings it asks for.
TABLES = {
    "input": "udfs.posts.settings:InputSettings",
    "places": "udfs.places.settings:PlaceSettings",
    "trust": "udfs.trust.settings:TrustSettings",
    "counting": "udfs.counting.settings:CountingSettings",
    "scoring": "udfs.scoring.settings:ScoringSettings",
    "ranking": "udfs.ranking.settings:RankingSettings",
    "kafka": "jobs.kafka.settings:KafkaSettings",
    "flink": "jobs.cluster.settings:FlinkSettings",
    "redis": "sinks.redis.settings:RedisSettings",
    "history": "sinks.history.settings:HistorySettings",
    "api": "serving.settings:ApiSettings",
    "moderation": "serving.moderation.settings:ModerationSettings",
    "worker": "serving.worker.settings:WorkerSettings",
}


def load[T: Tunables](kind: type[T]) -> T:
    """One table of settings. An unknown name or a bad value is refused by name."""
    table = next(name for name, path in TABLES.items() if path.endswith(f":{kind.__name__}"))
    values = _from_file().get(table, {}) | _from_environment(table, kind)
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        causes = (f"{'.'.join(map(str, (table, *e['loc'])))}: {e['msg']}" for e in error.errors())
        raise UserError("bad setting " + "; ".join(causes)) from None


def table_named(name: str) -> type[Tunables]:
    kind: type[Tunables] = pkgutil.resolve_name(TABLES[name])
    return kind


def _from_file() -> dict[str, dict[str, Any]]:
    if not (path := os.environ.get("GROUNDSWELL_CONFIG")):
        return {}
    try:
        tables = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read settings from {path}: {error}") from None
    for name, table in tables.items():
        _require_known(name)
        if not isinstance(table, dict):
            raise UserError(f"{path}: {name} must be a table, written [{name}]")
    return tables


def _from_environment(table: str, kind: type[Tunables]) -> dict[str, Any]:
    for variable in os.environ:
        if variable.startswith("GROUNDSWELL_") and "__" in variable:
            _require_known(variable.removeprefix("GROUNDSWELL_").partition("__")[0].lower())
    fields: dict[str, Any] = {table: (kind, ...)}
    holder = create_model("Holder", __base__=BaseSettings, **fields)
    source = EnvSettingsSource(holder, env_prefix="GROUNDSWELL_", env_nested_delimiter="__")
    try:
        values: dict[str, Any] = source().get(table, {})
    except SettingsError as error:
        raise UserError(f"bad setting in {table}: lists and tables are written as JSON") from error
    return values


def _require_known(table: str) -> None:
    if table not in TABLES:
        raise UserError(f"no table of settings is named {table!r}; there are {', '.join(TABLES)}")
