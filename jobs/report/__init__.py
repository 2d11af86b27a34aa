"""One self-contained page of what trended, where and when."""

from jobs.report.page import write_report

__all__ = ["write_report"]
