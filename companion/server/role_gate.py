"""Admitting a browser to its own role's routes, for as long as its secret stands."""

from collections.abc import Collection

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from companion.server.gate import answer
from companion.server.keys import Keys
from companion.server.roles import HOST, Role, role_for

COOKIE_SECONDS = 30 * 24 * 3600
NO_LINK = "This page needs its link. Scan the code on Tilesight's main screen again."
NO_HOST_LINK = "This page needs its link. Open the one that Tilesight gave when it was started."
# The key in a request's scope of a function that a long answer asks before each of its parts.
STILL_ADMITTED = "tilesight.still_admitted"


class RoleGate:
    def __init__(
        self, app: ASGIApp, keys: Keys, served: Collection[Role], *, free: Role | None = None
    ) -> None:
        """Only the `served` roles are reached here, and only the `free` one needs no secret."""
        self._app = app
        self._keys = keys
        self._served = served
        self._free = free

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, role = HTTPConnection(scope), role_for(scope["path"])
        # Only the main screen uses a WebSocket, which would outlive the revoking of a link.
        if not role or role not in self._served or (scope["type"] != "http" and role != HOST):
            await answer(PlainTextResponse(NO_LINK, 403), scope, receive, send)
            return
        linked = request.query_params.get("key")
        offered = request.cookies.get(_cookie(role), "") if linked is None else linked

        def is_admitted() -> bool:
            return role == self._free or self._keys.opens(role, offered)

        if not is_admitted():
            refusal = PlainTextResponse(NO_HOST_LINK if role == HOST else NO_LINK, 403)
            await answer(refusal, scope, receive, send)
        elif linked and scope["path"] == role.path and scope.get("method") == "GET":
            await _welcome(role, linked, scope["scheme"] == "https")(scope, receive, send)
        else:
            await self._app({**scope, STILL_ADMITTED: is_admitted}, receive, send)


def _cookie(role: Role) -> str:
    """The host's has a name of its own, since its path holds the others'."""
    return "tilesight-host" if role == HOST else "tilesight-key"


def _welcome(role: Role, secret: str, secure: bool) -> Response:
    """Move the secret from the address bar into a cookie that only this role's pages get."""
    response = RedirectResponse(role.path, 303)
    response.set_cookie(
        _cookie(role), secret, COOKIE_SECONDS, path=role.path, secure=secure, httponly=True
    )
    return response
