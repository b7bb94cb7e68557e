"""Keeping what is sent to a model on this machine, or on its network, away from web proxies."""

import re
import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

_LOCAL_DOMAINS = (".localhost", ".localdomain", ".local", ".internal", ".lan", ".home.arpa")


def is_local(url: str) -> bool:
    """Judged by how it is written: behind a proxy, looking a name up may fail or hang."""
    try:
        host = (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return False
    with suppress(OSError, ValueError):
        # Short forms, such as 127.1.
        host = socket.inet_ntoa(socket.inet_aton(host))
    try:
        address = ip_address(host)
    except ValueError:
        return bool(host) and ("." not in host or host.endswith(_LOCAL_DOMAINS))
    return not (getattr(address, "ipv4_mapped", None) or address).is_global


def proxy_for(url: str) -> str | None:
    """None for a local address. A remote one may be reachable only through the proxy."""
    if is_local(url):
        return None
    address, proxies = urlsplit(url), getproxies()
    proxy = proxies.get("openai") or proxies.get(address.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(address.netloc.rpartition("@")[2]):
        return None
    # Desktops write socks:// for version 5.
    proxy = re.sub("^socks://", "socks5://", proxy)
    return proxy if "://" in proxy else f"http://{proxy}"
