"""The worker: summaries, notifications, newsrooms' webhooks and feeds, off the job's path."""
