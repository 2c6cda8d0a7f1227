"""How a request reaches a language model's server: its proxy, and its retries."""

import ipaddress
import socket
from contextlib import suppress
from typing import Any, Self
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from urllib3 import PoolManager, ProxyManager, Retry, make_headers
from urllib3.exceptions import InvalidHeader

# A limit by the minute is worth waiting for, and one by the day is not.
LONGEST_WAIT_SECONDS = 65


class _Retry(Retry):
    """Takes a ``Retry-After`` with a fraction, and gives up at once on a long one."""

    def parse_retry_after(self, retry_after: str) -> float:
        with suppress(ValueError):
            return max(0, float(retry_after))
        with suppress(InvalidHeader):
            return super().parse_retry_after(retry_after)
        return 0

    def increment(self, *arguments: Any, **options: Any) -> Self:
        response = options.get("response")
        wait = None if response is None else self.get_retry_after(response)
        retry = self.new(total=0) if wait and wait > LONGEST_WAIT_SECONDS else self
        return Retry.increment(retry, *arguments, **options)


# Only a server that says it is busy is asked again: one that is silent may still be at work.
RETRIES = _Retry(
    total=4,
    connect=False,
    read=False,
    other=0,
    allowed_methods=["POST"],
    status_forcelist=[429, 502, 503, 504, 529],
    backoff_factor=1,
    raise_on_status=False,
)


def connection_to(address: str) -> PoolManager:
    """Through the system's proxy, unless the server is on this machine or in ``no_proxy``."""
    parts = urlsplit(address)
    proxy = getproxies().get(parts.scheme)
    if not proxy or _is_this_machine(parts.hostname or "") or proxy_bypass(parts.netloc):
        return PoolManager()
    via = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
    login, _, host = via.netloc.rpartition("@")
    headers = make_headers(proxy_basic_auth=unquote(login) or None)
    return ProxyManager(f"{via.scheme}://{host}", proxy_headers=headers)


def _is_this_machine(host: str) -> bool:
    name = host.removesuffix(".")
    if name in ("localhost", socket.gethostname().lower()) or name.endswith(".localhost"):
        return True
    try:
        # inet_aton also knows the short forms, such as 127.1.
        ip = ipaddress.ip_address(name if ":" in name else socket.inet_aton(name))
    except (OSError, ValueError):
        return False
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_loopback or ip.is_unspecified
