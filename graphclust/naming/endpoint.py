"""Posting JSON to one address, with a key that goes nowhere else and a deadline that holds."""

import ipaddress
import json
import os
import re
import threading
import time
import urllib.request
from concurrent.futures import Future
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.parse import SplitResult, urlsplit

from graphclust.model.errors import InputError
from graphclust.naming.namer import BadAnswer, NoAnswer, one_line, shortened

KEY_VARIABLE = "GRAPHCLUST_NAMER_KEY"  # Our own, so that one provider's key is never sent to another.

_MAX_BYTES = 1_000_000
_BUSY = (429, 500, 502, 503, 504)
_RETRY_SECONDS = (1.0, 4.0)
_MIN_SECRET_LENGTH = 8  # A shorter key is a placeholder, such as "ollama", and may be a word of an answer.


class Rejected(BadAnswer):
    """The server does not accept something in this request, which a content filter may be the cause of."""


def checked_url(url: Any) -> SplitResult:
    """No error quotes the address, which may hold a secret."""
    with suppress(ValueError):
        parts = urlsplit(url if isinstance(url, str) and re.fullmatch("[!-~]+", url) else "")
        has_secret = "@" in parts.netloc or parts.query or parts.fragment
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not has_secret:
            return parts
    raise InputError(
        "The namer's address must be like http://localhost:11434/v1, with no password or query; "
        f"a key goes in {KEY_VARIABLE}."
    )


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def read_key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not re.fullmatch("[!-~]*", key):
        raise InputError(f"{KEY_VARIABLE} holds a space or another character that no key has.")
    return key


def without_key(text: str) -> str:
    """Also without its start, which errors often quote."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if len(key) < _MIN_SECRET_LENGTH:
        return text
    return re.sub(re.escape(key[:_MIN_SECRET_LENGTH]) + r"[\w-]*", "[key]", text.replace(key, "[key]"))


def post(url: str, body: Any, timeout: float) -> Any:
    """A busy server is asked twice more, unless it asks for a longer wait than `timeout`."""
    for pause in (*_RETRY_SECONDS, None):
        status, retry_after, data = _exchange_within(url, body, timeout)
        if status not in _BUSY or pause is None:
            break
        pause = float(retry_after) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after) else pause
        if pause > timeout:
            break
        time.sleep(pause)
    if status != 200:
        raise _error(status, data)
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise BadAnswer("the server's reply was not JSON") from None


def _exchange_within(url: str, body: Any, timeout: float) -> tuple[int, str, bytes]:
    """On a thread, since a socket's timeout starts anew with each byte that a server lets trickle."""
    outcome: Future[tuple[int, str, bytes]] = Future()

    def work() -> None:
        try:
            outcome.set_result(_exchange(url, body, timeout))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(timeout)
    except TimeoutError:
        raise NoAnswer(f"no answer came within {timeout:g} s") from None
    except (OSError, HTTPException) as error:
        raise NoAnswer(f"the connection failed ({_quoted(str(error))})") from None


def _exchange(url: str, body: Any, timeout: float) -> tuple[int, str, bytes]:
    headers = {"Content-Type": "application/json", "User-Agent": "graphclust"}
    if key := read_key():
        headers["Authorization"] = f"Bearer {key}"
    opener = urllib.request.OpenerDirector()  # It has only these handlers, and so follows no redirect.
    opener.add_handler(urllib.request.ProxyHandler({} if is_local(url) else None))
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    opener.add_handler(urllib.request.UnknownHandler())
    with opener.open(urllib.request.Request(url, json.dumps(body).encode(), headers), timeout=timeout) as reply:
        return reply.status, reply.headers.get("Retry-After", ""), reply.read(_MAX_BYTES)


def _error(status: int, data: bytes) -> Exception:
    if status in (401, 403):  # Their messages often quote part of the key.
        return NoAnswer(f"the server denied access (HTTP {status}; is {KEY_VARIABLE} right?)")
    if 300 <= status < 400:
        return NoAnswer(f"the server redirected the request, which is never followed (HTTP {status})")
    detail = ""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        error = json.loads(data)["error"]
        detail = f": {_quoted(str(error['message'] if isinstance(error, dict) else error))}"
    cause = "a rate limit was reached" if status == 429 else "the server gave an error"
    return (Rejected if status in (400, 422) else NoAnswer)(f"{cause} (HTTP {status}{detail})")


def _quoted(message: str) -> str:
    return shortened(one_line(without_key(message)), 160)
