"""The job's last step: boards to Redis, and their history to ClickHouse."""
