"""Who may use the page: this machine, or whoever has the secret, and never another site."""

import secrets
import socket
from collections.abc import Awaitable, Callable
from hashlib import sha256
from ipaddress import ip_address
from pathlib import Path

from aiohttp import web

from posture_descriptor.storage.files import replacing

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
HEADERS = {
    'Content-Security-Policy': (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    'Cross-Origin-Resource-Policy': 'same-origin',
    'X-Content-Type-Options': 'nosniff',
    'Referrer-Policy': 'same-origin',
    'Cache-Control': 'no-store',
}
SHORTEST_SECRET, COOKIE_LASTS = 22, 365 * 86400


def secret_in(path: Path) -> str:
    """Made at the first call. Deleting the file locks everyone out at the next start."""
    if path.exists() and len(secret := path.read_text(errors='replace').strip()) >= SHORTEST_SECRET:
        return secret
    save_private(path, secret := secrets.token_urlsafe(18))
    return secret


def save_private(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.exists():
        path.chmod(0o600)
    with replacing(path) as scratch:
        scratch.touch(0o600)
        scratch.write_text(f'{text}\n', 'utf-8')


def check(request: web.Request, secret: str) -> None:
    """Raises the answer to a request that may go no further."""
    if not _is_our_name(request.host, on_network=bool(secret)):
        raise web.HTTPForbidden(text="Open this page by the computer's own name or address.")
    own = f'http://{request.host}'
    # A link from elsewhere may lead to the page, but to nothing behind it.
    is_foreign = request.headers.get('Sec-Fetch-Site') in ('cross-site', 'same-site')
    if request.headers.get('Origin', own) != own or (is_foreign and request.path != '/'):
        raise web.HTTPForbidden(text='Other sites may not use this page.')
    # No form can send this type, and no script of another site without asking first.
    if request.method == 'POST' and request.content_type != 'application/json':
        raise web.HTTPUnsupportedMediaType(text='Send JSON.')
    if not secret:
        return
    cookie = (
        f'posture_{sha256(secret.encode()).hexdigest()[:8]}'  # a host's ports share their cookies
    )
    given = request.query.get('secret') or request.cookies.get(cookie, '')
    if not secrets.compare_digest(given.encode(errors='replace'), secret.encode()):
        raise web.HTTPUnauthorized(
            text='Open the link with the secret that was printed at the start.'
        )
    if 'secret' in request.query:
        onward = web.HTTPFound('/')
        onward.set_cookie(cookie, secret, max_age=COOKIE_LASTS, httponly=True, samesite='Lax')
        raise onward


def _is_our_name(host: str, *, on_network: bool) -> bool:
    """Another site can point its own name at this machine, but cannot be named by an address."""
    name = (host[1:].partition(']') if host.startswith('[') else host.partition(':'))[0].lower()
    try:
        return ip_address(name).is_loopback or on_network
    except ValueError:
        own = socket.gethostname().lower()
        names = own, f'{own.partition(".")[0]}.local'
        return name == 'localhost' or (on_network and name in names)
