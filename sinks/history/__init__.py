"""What trended, where and when, in ClickHouse."""
