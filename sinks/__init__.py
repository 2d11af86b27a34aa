"""Redis and ClickHouse: keys, schema, migrations, writing and reading back."""
