"""The site's own address, for the commands that its pages give visitors to paste."""

import re

from fastapi import Request

from fliplog.gateway.web.session import is_https, may_hide_https

UNKNOWN_HOST = "ADDRESS-OF-THIS-SITE"
_is_host = re.compile(r"([\w.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\])(:\d{1,5})?", re.ASCII).fullmatch
_is_loopback = re.compile(r"((.*\.)?localhost|127\.[\d.]+|\[::1\])(:\d+)?").fullmatch
_FORWARDED_HOST = re.compile(r'\bhost="?([^";,]*)', re.IGNORECASE)


def site_url(request: Request) -> str:
    """The address by which the visitor reached the site, through any proxy.

    It comes from headers, so it holds only a host's characters, which mean nothing to a shell.
    """
    headers = request.headers
    named = (
        headers.get("x-forwarded-host", "").partition(",")[0].strip(),
        *_FORWARDED_HOST.findall(headers.get("forwarded", "")),
        headers.get("host", ""),
    )
    host = next(filter(_is_host, named), UNKNOWN_HOST)
    is_secure = is_https(request) or (not _is_loopback(host) and may_hide_https(request))
    return f"{'https' if is_secure else 'http'}://{host}"
