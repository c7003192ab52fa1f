"""The checks that every request and WebSocket passes before it reaches a route."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.server.limits import MEGABYTE, MOST_BODY_BYTES
from companion.server.roles import Keys, Role, role_for

COOKIE = "tilesight-key"
COOKIE_SECONDS = 30 * 24 * 3600
NO_LINK = "This page needs its link. Scan the code on Tilesight's main screen again."
# Flet's page would fetch a script from the internet, which it doesn't need.
OWN_CONTENT = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"
POLICY_VIOLATION = 1008  # a WebSocket close code


class Gate:
    """Turns away other host names (DNS rebinding), other sites' pages and oversized bodies."""

    def __init__(self, app: ASGIApp, host_names: Collection[str]) -> None:
        self._app = app
        self._host_names = host_names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        refusal = self._refusal(request)
        if refusal:
            await _answer(refusal, scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                del headers["access-control-allow-origin"]  # Flet offers its pages to any site
                headers["x-frame-options"] = "DENY"
                headers["x-content-type-options"] = "nosniff"
                headers["referrer-policy"] = "same-origin"
                sockets = "wss" if scope["scheme"] == "https" else "ws"
                policy = f"{OWN_CONTENT} {sockets}://{request.headers['host']}"
                headers.setdefault("content-security-policy", policy)
            await send(message)

        await self._app(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        if _host_name(host) not in self._host_names:
            return PlainTextResponse("Tilesight does not answer to that host name.", 421)
        scheme = "https" if request.scope["scheme"] in ("https", "wss") else "http"
        own_origin = f"{scheme}://{host}"
        # Browsers send no Origin with an <img> or <script>, but say whose page asked for it.
        embedded = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and headers.get("sec-fetch-dest") != "document"
        )
        if embedded or headers.get("origin", own_origin) != own_origin:
            return PlainTextResponse("Other sites may not use Tilesight.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("Say how long the request is, in Content-Length.", 411)
        if int(headers.get("content-length", 0)) > MOST_BODY_BYTES:
            return PlainTextResponse(f"The limit is {MOST_BODY_BYTES // MEGABYTE} MB.", 413)
        return None


class PhoneGate:
    """Admits a phone to its own role's routes, for as long as its secret stands."""

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app = app
        self._keys = keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        role = role_for(scope["path"])
        linked = request.query_params.get("key")
        offered = request.cookies.get(COOKIE, "") if linked is None else linked
        if role is None or not self._keys.opens(role, offered):
            await _answer(PlainTextResponse(NO_LINK, 403), scope, receive, send)
        elif linked and scope["path"] == role.path and scope.get("method") == "GET":
            await _welcome(role, linked)(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._connect(role, offered, scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _connect(
        self, role: Role, secret: str, scope: Scope, receive: Receive, send: Send
    ) -> None:
        """A WebSocket outlives the check at its start: nothing passes once it is revoked."""
        closed = False

        async def revoked() -> bool:
            nonlocal closed
            if not closed and not self._keys.opens(role, secret):
                closed = True
                await send({"type": "websocket.close", "code": POLICY_VIOLATION})
            return closed

        async def receive_checked() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and await revoked():
                return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}
            return message

        async def send_checked(message: Message) -> None:
            if not await revoked():
                await send(message)

        await self._app(scope, receive_checked, send_checked)


def _welcome(role: Role, secret: str) -> Response:
    """Move the secret from the address bar into a cookie that only this role's pages get."""
    response = RedirectResponse(role.path, 303)
    response.set_cookie(COOKIE, secret, COOKIE_SECONDS, path=role.path, secure=True, httponly=True)
    return response


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


async def _answer(response: Response, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close", "code": POLICY_VIOLATION})
    else:
        await response(scope, receive, send)
