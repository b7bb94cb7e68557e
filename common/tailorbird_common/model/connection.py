"""Connecting to an endpoint: its address, its key and its proxy."""

import os
import ssl
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.model.proxies import proxy_for
from tailorbird_common.settings import Settings


def client_options(settings: Settings) -> dict[str, Any]:
    """What the SDK's clients and ChatOpenAI alike take."""
    address = urlsplit(settings.openai_base_url)
    # Local servers need no key, but the SDK insists on one.
    key = settings.openai_api_key.get_secret_value() or "none"
    # The SDK would put each call's path after the query.
    query = dict(parse_qsl(address.query, keep_blank_values=True))
    return {
        "base_url": address._replace(query="", fragment="").geturl(),
        "api_key": key,
        "default_query": query,
        # Azure's dated API takes its key in a header of its own.
        "default_headers": {"api-key": key} if "api-version" in query else {},
        "max_retries": 0,
    }


def http_options(settings: Settings) -> dict[str, Any]:
    """For the SDK's HTTP clients, which by themselves would send a local call to the proxy."""
    # Ignoring the environment would also ignore the certificate authorities that it names.
    has_authorities = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    return {
        "trust_env": False,
        "proxy": proxy_for(settings.openai_base_url),
        "verify": ssl.create_default_context() if has_authorities else True,
        # A redirect to another host drops `Authorization`, but would leak an `api-key` header.
        "follow_redirects": not client_options(settings)["default_headers"],
    }


def open_http(settings: Settings, **changes: Any) -> openai.DefaultAsyncHttpxClient:
    try:
        return openai.DefaultAsyncHttpxClient(**{**http_options(settings), **changes})
    except ValueError:
        message = "The environment's proxy must be an http://, https:// or socks5:// address."
        raise TailorbirdError(Reason.BAD_SETTING, message) from None
