"""The base of every group of settings."""

from pydantic import BaseModel, ConfigDict


class Tunables(BaseModel):
    """One table of the settings file. The docstring under each field is its entry in the manual."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)
