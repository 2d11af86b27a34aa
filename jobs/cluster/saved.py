"""Saved state: a folder for each topic, and in it one for each run of the job.

<flink.state>/<topic>/<job id>/counting.json    the settings that its state depends on
                               chk-N/           its latest checkpoints
                               savepoint-*/     where it was stopped
"""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

from udfs.counting.settings import CountingSettings
from udfs.errors import UserError

NOTE = "counting.json"


class SavedState:
    def __init__(self, location: str, topic: str) -> None:
        folder = local_path(location)
        self._folder = folder and folder / topic
        self.url = f"file://{self._folder}" if folder else f"{location.rstrip('/')}/{topic}"

    def newest(self) -> str | None:
        """The checkpoint or savepoint that was completed last."""
        if self._folder is None:
            raise UserError(f"cannot look for checkpoints in {self.url}: give --from, or --fresh")
        # A crash can leave the file in which a checkpoint was to be described empty.
        whole = (file for file in self._folder.glob("*/*/_metadata") if file.stat().st_size)
        newest = max(whole, key=lambda file: file.stat().st_mtime_ns, default=None)
        return str(newest.parent) if newest else None

    def note(self, job_id: str, counting: CountingSettings) -> None:
        if self._folder:
            try:
                (self._folder / job_id).mkdir(parents=True)
                (self._folder / job_id / NOTE).write_text(counting.model_dump_json())
            except OSError as error:
                raise UserError(f"cannot write to flink.state: {error}") from None

    def discard(self, job_id: str) -> None:
        if self._folder:
            shutil.rmtree(self._folder / job_id, ignore_errors=True)


def require_restorable(location: str, counting: CountingSettings) -> bool:
    """Refuse before anything is started. Returns False if only the job will be able to tell."""
    if (saved := local_path(location)) is None:
        return False
    if not (saved / "_metadata").is_file():
        raise UserError(f"{saved} is not a savepoint or a checkpoint: it has no _metadata")
    if (note := saved.parent / NOTE).is_file():
        counting.require_same(json.loads(note.read_text()))
    return note.is_file()


def local_path(location: str) -> Path | None:
    """None for a store that only Flink can reach."""
    parts = urlsplit(location)
    if parts.scheme == "file":
        return Path(unquote(parts.path))
    return None if parts.scheme else Path(location).expanduser().resolve()
