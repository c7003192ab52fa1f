"""Admitting a browser to its own role's routes, for as long as its secret stands."""

from collections.abc import Callable, Collection
from dataclasses import KW_ONLY, dataclass

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from companion.server.gate import answer
from companion.server.keys import Keys
from companion.server.language import for_browser
from companion.server.notice import notice_page
from companion.server.roles import HOST, Role, role_for
from engine.messages import Message

COOKIE_SECONDS = 30 * 24 * 3600
NO_LINK = Message(
    "no-link", "This page needs its link. Scan the code on Tilesight's main screen again."
)
NO_HOST_LINK = Message(
    "no-host-link",
    "This page needs its link. Open the one that Tilesight gave when it was started, which is "
    "also in the file running.url in its data folder.",
)
# The key in a request's scope of a function for whatever outlasts the request to ask.
STILL_ADMITTED = "tilesight.still_admitted"


@dataclass(frozen=True)
class RoleGate:
    app: ASGIApp
    keys: Keys
    served: Collection[Role]  # no other role is reached here
    _: KW_ONLY
    plain: bool = False  # it takes the secrets of plain links, and only those
    on_visit: Callable[[Role], None] = lambda _: None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, role = HTTPConnection(scope), role_for(scope["path"])
        # Only the host's screen uses a WebSocket, which would outlive the revoking of a link.
        if not role or role not in self.served or (scope["type"] != "http" and role != HOST):
            await answer(_refusal(request, NO_LINK), scope, receive, send)
            return
        linked = request.query_params.get("key")
        is_entry = scope["path"] == role.path and scope.get("method") == "GET"
        if linked and is_entry and role == HOST:
            linked = self.keys.redeemed(linked)
        cookie = self._cookie(role, scope["server"][1])
        offered = request.cookies.get(cookie, "") if linked is None else linked

        def is_admitted() -> bool:
            return self.keys.opens(role, offered, plain=self.plain)

        if not is_admitted():
            refusal = _refusal(request, NO_HOST_LINK if role == HOST else NO_LINK)
            await answer(refusal, scope, receive, send)
        elif linked and is_entry:
            await _welcome(role, cookie, linked, scope["scheme"] == "https")(scope, receive, send)
        else:
            self.on_visit(role)
            await self.app({**scope, STILL_ADMITTED: is_admitted}, receive, send)

    def _cookie(self, role: Role, port: int) -> str:
        """The host's path holds the others', and no plain page may replace a secure cookie."""
        if role == HOST:  # a browser shares cookies between ports, and so between two copies
            return f"tilesight-host-{port}"
        return "tilesight-plain-key" if self.plain else "tilesight-key"


def _welcome(role: Role, cookie: str, secret: str, secure: bool) -> Response:
    """Move the secret from the address bar into a cookie that only this role's pages get."""
    response = RedirectResponse(role.path, 303)
    response.set_cookie(
        cookie, secret, COOKIE_SECONDS, path=role.path, secure=secure, httponly=True
    )
    return response


def _refusal(request: HTTPConnection, words: Message) -> Response:
    if "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(notice_page(words), 403)
    return PlainTextResponse(for_browser(words), 403)
