"""The page of the manual that lists every setting: `python -m jobs.manual > docs/settings.md`."""

import json
from collections.abc import Iterator

from pydantic import SecretStr
from pydantic.fields import FieldInfo

from jobs.settings import TABLES, table_named

_OPENING = """\
# Settings

A flag overrides the environment, which overrides a TOML file, which overrides the default. An
unknown name or a bad value is refused by name. Outside a file, write lists and tables as JSON.

```sh
groundswell --set scoring.min_accounts=10 replay posts.csv
GROUNDSWELL_SCORING__MIN_ACCOUNTS=10 groundswell replay posts.csv
printf '[scoring]\\nmin_accounts = 10\\n' > my.toml && groundswell --config my.toml replay posts.csv
```

`GROUNDSWELL_CONFIG` also names the file. Saved state refuses other values under `[counting]`; all
the rest can change at a restart. `python -m jobs.manual` writes this page from the code.\
"""


def lines() -> Iterator[str]:
    yield _OPENING
    for table in TABLES:
        yield f"\n## `[{table}]`\n\n| name | default | meaning |\n| --- | --- | --- |"
        for name, field in table_named(table).model_fields.items():
            meaning = " ".join((field.description or "").split())
            yield f"| `{name}` | {_default(field)} | {meaning} |"


def _default(field: FieldInfo) -> str:
    """One that depends on the machine is told in the meaning."""
    if field.default_factory or field.default is None or isinstance(field.default, SecretStr):
        return ""
    return f"`{json.dumps(field.default, default=str)}`"


if __name__ == "__main__":
    print(*lines(), sep="\n")
