"""The checks that every request and WebSocket passes before it reaches a route."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as AsgiEvent

from companion.server.language import note_language
from engine.messages import Message

# Flet's page would fetch a script from the internet, which it doesn't need.
OWN_CONTENT = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"
POLICY_VIOLATION = 1008  # a WebSocket close code

WRONG_HOST = Message("wrong-host", "Tilesight does not answer to that host name.")
OTHER_SITE = Message("other-site", "Other sites may not use Tilesight.")
NO_LENGTH = Message("no-length", "Say how long the request is, in Content-Length.")


class Gate:
    """Turns away other host names (DNS rebinding), other sites' pages and endless bodies."""

    def __init__(self, app: ASGIApp, host_names: Collection[str]) -> None:
        self._app = app
        self._host_names = host_names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        note_language(request.headers.get("accept-language", ""))
        refusal = self._refusal(request)
        if refusal:
            await answer(refusal, scope, receive, send)
            return

        async def send_guarded(message: AsgiEvent) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["x-frame-options"] = "DENY"
                headers["x-content-type-options"] = "nosniff"
                headers["referrer-policy"] = "same-origin"
                policy = f"{OWN_CONTENT} ws://{request.headers['host']}"
                headers.setdefault("content-security-policy", policy)
            await send(message)

        await self._app(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        if _host_name(host) not in self._host_names:
            return PlainTextResponse(WRONG_HOST, 421)
        scheme = "https" if request.scope["scheme"] in ("https", "wss") else "http"
        own_origin = f"{scheme}://{host}"
        # Browsers send no Origin with an <img> or <script>, but say whose page asked for it.
        embedded = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and headers.get("sec-fetch-dest") != "document"
        )
        if embedded or headers.get("origin", own_origin) != own_origin:
            return PlainTextResponse(OTHER_SITE, 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse(NO_LENGTH, 411)
        return None


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


async def answer(response: Response, scope: Scope, receive: Receive, send: Send) -> None:
    """Turn a request away with this response, or a WebSocket without it."""
    if scope["type"] == "websocket":
        await send({"type": "websocket.close", "code": POLICY_VIOLATION})
    else:
        await response(scope, receive, send)
