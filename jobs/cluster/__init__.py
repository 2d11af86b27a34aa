"""The job on a Flink cluster: submitting, stopping, resuming and backfilling."""
