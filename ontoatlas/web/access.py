"""Access control: checks of Host, Origin and the token, and the security headers of responses."""

import hmac
import ipaddress
import re
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontoatlas.model.errors import AtlasError
from ontoatlas.web.html import CONTENT_SECURITY_POLICY

RECONCILIATION_PATH = "/reconcile"

_MIN_TOKEN_LENGTH = 16
_READ_METHODS = ("GET", "HEAD")
_SECURITY_HEADERS = {
    "Content-Security-Policy": f"{CONTENT_SECURITY_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_CORS_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "*",
}


def build_keyed_reconciliation_path(token: str) -> str:
    """Return the path at which reconciliation needs no token and allows any origin.

    Its key is derived from `token`, so a client that stores the URL gains no other access.
    """
    key = hmac.new(token.encode(), b"reconciliation", "sha256").hexdigest()[:32]
    return f"{RECONCILIATION_PATH}/{key}"


@dataclass(frozen=True)
class AccessPolicy:
    token: str | None = None
    allowed_hosts: frozenset[str] = frozenset()
    """The accepted values of the Host header, besides the loopback names."""
    allows_anonymous_read: Callable[[], bool] = lambda: False
    """Called for each read request that lacks the token."""

    @classmethod
    def from_host(
        cls,
        host: str,
        token: str | None = None,
        allowed_hosts: Iterable[str] = (),
        is_world_readable: Callable[[], bool] = lambda: False,
    ) -> Self:
        """Return the policy for a server on `host`, with a random token if `token` is None.

        A write always needs the token. So does a read, unless the token is random, `host` and
        `allowed_hosts` are loopback, and `is_world_readable()` is true.
        """
        if token and len(token) < _MIN_TOKEN_LENGTH:
            raise AtlasError(
                f"token must have at least {_MIN_TOKEN_LENGTH} characters, got {len(token)}"
            )
        non_loopback_hosts = frozenset(
            name.lower() for name in (host, *allowed_hosts) if not _is_loopback(name)
        )
        if token or non_loopback_hosts:
            return cls(token or secrets.token_urlsafe(24), non_loopback_hosts)
        return cls(secrets.token_urlsafe(24), non_loopback_hosts, is_world_readable)

    def is_allowed_host(self, name: str) -> bool:
        # DNS rebinding needs a host name, so an IP address is safe.
        return (
            _is_loopback(name)
            or name in self.allowed_hosts
            or bool(self.allowed_hosts and _parse_ip_address(name))
        )

    def is_valid_token(self, token: str) -> bool:
        return not self.token or secrets.compare_digest(token.encode(), self.token.encode())

    def has_reconciliation_key(self, path: str) -> bool:
        prefix = "/".join(path.split("/")[:3]).encode(errors="replace")
        return bool(self.token) and secrets.compare_digest(
            prefix, build_keyed_reconciliation_path(self.token or "").encode()
        )


class AccessMiddleware:
    def __init__(self, app: ASGIApp, access: AccessPolicy) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        request = Request(scope)
        has_key = self._access.has_reconciliation_key(scope["path"])
        headers = _SECURITY_HEADERS | (_CORS_HEADERS if has_key else {})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        response = self._check_host(request)
        if not has_key:
            response = (
                response or self._check_origin(request) or self._authenticate_request(request)
            )
        elif request.method == "OPTIONS":
            response = response or Response(status_code=204)
        await (response or self._app)(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> Response | None:
        """Return an error response if `request` has an unknown Host, else None."""
        if self._access.is_allowed_host(_parse_host_name(request.headers.get("host", "").lower())):
            return None
        return PlainTextResponse("The Host header is not allowed; allow it with --allow-host.", 400)

    def _check_origin(self, request: Request) -> Response | None:
        """Return an error response if `request` is cross-site, else None."""
        headers = request.headers
        host = headers.get("host", "").lower()
        own_origins = f"http://{host}", f"https://{host}"
        is_cross_origin = headers.get("origin", own_origins[0]).lower() not in own_origins
        # Browsers send no Origin with an image or a script. Top-level navigation is allowed.
        is_embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            headers.get("sec-fetch-dest") != "document" or request.method != "GET"
        )
        if is_cross_origin or is_embedded:
            return PlainTextResponse("Cross-site requests are rejected.", 403)
        return None

    def _authenticate_request(self, request: Request) -> Response | None:
        """Return None if `request` may proceed; else a 401, or a redirect that sets the cookie."""
        # Cookies are not scoped by port, and one machine may serve two atlases.
        cookie_name = f"ontoatlas-{(request.scope.get('server') or ('', 0))[1]}"
        # Reconciliation sends its queries by POST, and its clients store no cookies.
        is_reconciliation = request.scope["path"] == RECONCILIATION_PATH
        is_read = request.method in _READ_METHODS or is_reconciliation
        if self._access.token and self._access.is_valid_token(
            request.query_params.get("token", "")
        ):
            if not is_read or is_reconciliation:
                return None  # A redirect would drop the request body.
            query = urlencode(
                [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
            )
            location = "./" + quote(request.scope["path"].rpartition("/")[2])
            response = RedirectResponse(f"{location}?{query}" if query else location, 303)
            response.set_cookie(cookie_name, self._access.token, httponly=True, samesite="lax")
            return response
        bearer = re.sub(r"(?i)^bearer +", "", request.headers.get("authorization", ""))
        if self._access.is_valid_token(bearer) or self._access.is_valid_token(
            request.cookies.get(cookie_name, "")
        ):
            return None
        if is_read and self._access.allows_anonymous_read():
            return None
        message = (
            "This server needs its token. Open the address that it printed (it ends in "
            "?token=...), or send the header `Authorization: Bearer TOKEN`."
        )
        headers = {"WWW-Authenticate": "Bearer"}
        if request.scope["path"].startswith("/api/"):
            return JSONResponse({"error": message}, 401, headers)
        return PlainTextResponse(message, 401, headers)


def is_local_request(request: Request) -> bool:
    """Return whether `request` is addressed to a loopback name."""
    return _is_loopback(_parse_host_name(request.headers.get("host", "")))


def _parse_host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or "" if "@" not in host else ""
    except ValueError:
        return ""


def _parse_ip_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _parse_ip_address(name)
    return address.is_loopback if address else name.lower() == "localhost"
