"""A JobManager, through its REST API."""

import math
import re
import time
from collections.abc import Callable
from typing import Any

import urllib3

from udfs.errors import UserError

ENDED = ("FINISHED", "CANCELED", "FAILED")
POLL_SECONDS = 0.25

# A JobManager that is starting, or electing its leader, discards any request and answers 503.
_WHILE_UNAVAILABLE = urllib3.Retry(
    total=60,
    connect=0,
    read=0,
    other=0,
    status_forcelist=[503],
    allowed_methods=None,
    backoff_factor=0.1,
    backoff_max=1,
    raise_on_status=False,
)


class Cluster:
    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")

    def ask(self, path: str, body: object = None, method: str | None = None) -> Any:
        method = method or ("GET" if body is None else "POST")
        try:
            # A connection kept for later could be closed just as a request is sent on it.
            with urllib3.PoolManager(timeout=60, retries=_WHILE_UNAVAILABLE) as web:
                reply = web.request(method, self.url + path, json=body)
            if reply.status < 400:
                return reply.json()
        except (urllib3.exceptions.HTTPError, ValueError) as error:
            why = error.__cause__ or error
            raise UserError(f"no Flink answers at {self.url} (flink.url): {why}") from None
        cause = root_cause(reply.data.decode(errors="replace").replace("\\n", "\n"))
        raise UserError(f"Flink at {self.url} refused {path}: {cause}")

    def running(self, name: str) -> Job | None:
        jobs = self.ask("/jobs/overview")["jobs"]
        ids = (job["jid"] for job in jobs if job["name"] == name and job["state"] not in ENDED)
        return next((Job(self, job_id) for job_id in ids), None)

    def require_slots(self, wanted: int, patience_seconds: float = 60) -> None:
        """TaskManagers that have just been started take a moment to report."""
        deadline = time.monotonic() + patience_seconds
        while (free := self.ask("/overview")["slots-available"]) < wanted:
            if time.monotonic() > deadline:
                raise UserError(f"the job needs {wanted} slots, and {self.url} has {free} free")
            time.sleep(POLL_SECONDS)


class Job:
    def __init__(self, cluster: Cluster, job_id: str) -> None:
        self._cluster = cluster
        self.id = job_id

    def ask(self, path: str = "", body: object = None, method: str | None = None) -> Any:
        return self._cluster.ask(f"/jobs/{self.id}{path}", body, method)

    def failures(self) -> list[str]:
        """The cause of each restart, newest first."""
        entries = self.ask("/exceptions")["exceptionHistory"]["entries"]
        return [root_cause(entry["stacktrace"]) for entry in entries]

    def is_working(self) -> bool:
        vertices = self.ask()["vertices"]
        return bool(vertices) and all(vertex["status"] == "RUNNING" for vertex in vertices)

    def has_output(self) -> bool:
        """Whether anything has come through every step."""
        vertices = self.ask()["vertices"]
        return bool(vertices) and vertices[-1]["metrics"]["read-records"] > 0

    def status(self) -> str:
        return str(self.ask("/status")["status"])

    def has_ended(self) -> bool:
        return self.status() in ENDED

    def watch(self, until: Callable[[], bool], longest_seconds: float = math.inf) -> None:
        """Wait for something to come true. If the job fails first, raise its cause."""
        known, deadline = len(self.failures()), time.monotonic() + longest_seconds
        while not until() and time.monotonic() < deadline:
            if len(failures := self.failures()) > known:
                raise UserError(f"the job failed: {failures[0]}")
            if self.has_ended() and not until():
                raise UserError(f"the job has ended: {next(iter(failures), 'it was cancelled')}")
            time.sleep(POLL_SECONDS)

    def outlast(self) -> None:
        """Wait through any restarts, and raise when the job has ended or its JobManager has."""
        while not self.has_ended():
            time.sleep(20 * POLL_SECONDS)
        raise UserError(f"job {self.id} is {self.status().lower()}")

    def checkpoint(self, patience_seconds: float = math.inf) -> None:
        self._await("/checkpoints", self.ask("/checkpoints", {}), patience_seconds)

    def stop(self, folder: str) -> str:
        """Stop with a savepoint in `folder`, and return where it is."""
        request = self.ask("/stop", {"drain": False, "targetDirectory": folder})
        return str(self._await("/savepoints", request)["location"])

    def cancel(self) -> None:
        if not self.has_ended():
            self.ask("?mode=cancel", method="PATCH")
        while not self.has_ended():
            time.sleep(POLL_SECONDS)

    def _await(self, kind: str, request: dict[str, str], patience_seconds: float = math.inf) -> Any:
        path, deadline = f"{kind}/{request['request-id']}", time.monotonic() + patience_seconds
        while (reply := self.ask(path))["status"]["id"] != "COMPLETED":
            if time.monotonic() > deadline:
                raise UserError(f"the job's state was not saved within {patience_seconds} s")
            time.sleep(POLL_SECONDS)
        outcome = reply["operation"]
        # Flink spells it one way for savepoints, and another for checkpoints.
        if failure := outcome.get("failure-cause") or outcome.get("failureCause"):
            cause = root_cause(failure["stack-trace"])
            raise UserError(f"cannot save the job's state: {cause}")
        return outcome


def root_cause(trace: str) -> str:
    """The line of a Java stack trace that matters: Python's error, if it holds one."""
    patterns = (
        r"\w\.(?:User|History)Error: (.+)",
        r"(?m)^  .*\n((?!org\.|java\.)[\w.]+(?:Error|Exception): .+)",
        r"Caused by: (.+)",
    )
    found = (causes[-1] for pattern in patterns if (causes := re.findall(pattern, trace)))
    return str(next(found, trace.strip().partition("\n")[0]))
