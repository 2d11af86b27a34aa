"""Who is asking. A role for which no token is set is open to nobody."""

from hmac import compare_digest
from typing import Literal
from wsgiref.types import WSGIEnvironment

from pydantic import SecretStr
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from serving.settings import ApiSettings

Role = Literal["operator", "moderator", "frontend"]

ADMITTED = "groundswell.admitted"  # In the WSGI environment: the name that goes with the token.


class Caller:
    def __init__(self, environ: WSGIEnvironment, settings: ApiSettings) -> None:
        self._environ, self._settings = environ, settings

    @property
    def name(self) -> str:
        return str(self._environ[ADMITTED])

    def require(self, role: Role) -> None:
        """Admit the request, or raise. The reply to one that was admitted is never cached."""
        scheme, _, offered = self._environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        tokens = _tokens(role, self._settings)
        for name, token in tokens if scheme.lower() == "bearer" else ():
            if compare_digest(offered.strip().encode("latin-1"), token.get_secret_value().encode()):
                self._environ[ADMITTED] = name
                return
        cause = (
            f"this needs the {role}'s token, as `Authorization: Bearer TOKEN`"
            if tokens
            else f"this is closed, as no token is set for the {role} (see api.token)"
        )
        raise Unauthorized(cause, www_authenticate=WWWAuthenticate("bearer"))


def _tokens(role: Role, settings: ApiSettings) -> list[tuple[str, SecretStr]]:
    tokens = [("operator", settings.token)]
    if role == "moderator":
        tokens += settings.moderator_tokens.items()
    elif role == "frontend":
        tokens.append(("frontend", settings.frontend_token))
    return [(name, token) for name, token in tokens if token is not None]
