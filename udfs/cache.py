"""Where downloads and compiled code are kept. All of it can be made again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("GROUNDSWELL_CACHE") or user_cache_path("groundswell")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
