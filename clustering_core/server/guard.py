"""Middleware that turns away foreign sites, and visitors without the token, before Streamlit."""

import ipaddress
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

FOREIGN = "Regroup does not answer requests from other sites."
NO_TOKEN = "Open the link that Regroup printed when it started: it carries the access token."


@dataclass(frozen=True)
class Access:
    """Who may come in. Without a token, only requests addressed to this machine's loopback."""

    token: str | None = None


def is_loopback(host: str | None) -> bool:
    """Whether a host name or address can only mean this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class Guard:
    """Plain ASGI, so that pages, the websocket, media and uploads all pass through it.

    With a token any `Host` will do: a name rebound to this server does not get its cookie.
    """

    def __init__(self, app: ASGIApp, access: Callable[[], Access]) -> None:
        self._app = app
        self._token = access().token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp | None = None
        if scope["type"] in ("http", "websocket"):
            answer = self._intercept(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            answer = WebSocketClose(code=1008)
        await (answer or self._app)(scope, receive, send)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        host = request.headers.get("host", "")
        try:
            address = urlsplit(f"//{host}")
            # Cookies are shared between a host's ports, so each server's has a name of its own.
            cookie = f"regroup_token_{address.port or 0}"
        except ValueError:
            return PlainTextResponse(FOREIGN, 403)
        if _from_another_site(request, host) or not (self._token or is_loopback(address.hostname)):
            return PlainTextResponse(FOREIGN, 403)
        if not self._token:
            return None
        if self._is_token(request.query_params.get("token")):
            return self._admit(request, cookie)
        if self._is_token(request.cookies.get(cookie)):
            return None
        return PlainTextResponse(NO_TOKEN, 403)

    def _is_token(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), (self._token or "").encode())

    def _admit(self, request: HTTPConnection, cookie: str) -> Response:
        """Move the token from the address bar, where an audience would see it, into a cookie."""
        url = request.url.remove_query_params("token")
        target = "/" + url.path.lstrip("/\\") + (f"?{url.query}" if url.query else "")
        response = RedirectResponse(target, 303)
        response.set_cookie(cookie, self._token or "", httponly=True, secure=url.is_secure)
        return response


def _from_another_site(request: HTTPConnection, host: str) -> bool:
    """Following a link here is fine. Scripts, frames and pictures of other sites are not."""
    origin = request.headers.get("origin")
    if origin is not None:
        return origin not in (f"http://{host}", f"https://{host}")
    foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return foreign and request.headers.get("sec-fetch-dest") != "document"
