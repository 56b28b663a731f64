"""Reads a URL-encoded form from a request's body."""

from urllib.parse import parse_qsl

from fastapi import HTTPException, Request


async def read_form(request: Request, max_bytes: int) -> dict[str, str]:
    """Return the non-empty fields of the body; a body over `max_bytes` gets status 413."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            raise HTTPException(413, f"the body exceeds {max_bytes:,} bytes")
    return dict(parse_qsl(body.decode(errors="replace")))
