"""Serves the page from a thread of its own, so that no browser can hold up an alarm."""

import asyncio
import logging
import socket
from pathlib import Path
from threading import Thread

from aiohttp import web

from posture_descriptor.errors import InputError
from posture_descriptor.settings import PageSettings
from posture_descriptor.web.api import Api
from posture_descriptor.web.guard import HEADERS, Handler, check, secret_in
from posture_descriptor.web.setup import Setup

STATIC = Path(__file__).with_name('static')
TYPES = {
    '.html': 'text/html',
    '.css': 'text/css',
    '.js': 'text/javascript',
    '.svg': 'image/svg+xml',
}
LARGEST_REQUEST = 1 << 16  # bytes
# aiohttp would log each malformed request, with its content.
QUIET = logging.Logger(__name__, logging.CRITICAL)


class Page:
    def __init__(self, setup: Setup, settings: PageSettings) -> None:
        """`url` holds the secret, if there is one."""
        bridge, self._secret, host = setup.journal.bridge, '', '127.0.0.1'
        try:
            if settings.page_network:
                folder = Path(bridge.settings.state_folder).expanduser()
                self._secret, host = secret_in(folder / f'{bridge.device.id}.secret'), '0.0.0.0'
            listener = socket.create_server((host, settings.page_port))
        except OSError as error:
            raise InputError(
                f'there is no set-up page, though alarms work: {error}; check page_port'
            ) from error
        self.port: int = listener.getsockname()[1]
        self.url = f'http://localhost:{self.port}/'
        if self._secret:
            name = socket.gethostname().partition('.')[0]
            self.url = f'http://{name}.local:{self.port}/?secret={self._secret}'
        self._loop = asyncio.new_event_loop()
        self._runner = self._loop.run_until_complete(self._start(Api(setup), listener))
        self._thread = Thread(target=self._loop.run_forever, name='page', daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        for task in asyncio.all_tasks(self._loop):  # or a stuck browser would be waited for
            task.cancel()
        self._loop.run_until_complete(self._runner.cleanup())
        self._loop.close()

    async def _start(self, api: Api, listener: socket.socket) -> web.AppRunner:
        @web.middleware
        async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
            check(request, self._secret)
            try:
                return await handler(request)
            except (InputError, OSError) as error:
                raise web.HTTPBadRequest(text=str(error)) from error
            except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
                raise web.HTTPBadRequest(text='the request makes no sense') from error

        app = web.Application(middlewares=[guarded], client_max_size=LARGEST_REQUEST)
        app.on_response_prepare.append(_add_headers)
        names = '', *(path.name for path in STATIC.iterdir())
        app.add_routes([*api.routes(), *(web.get(f'/{name}', _file) for name in names)])
        runner = web.AppRunner(app, access_log=None, logger=QUIET)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        return runner


async def _file(request: web.Request) -> web.Response:
    path = STATIC / (request.path[1:] or 'index.html')
    return web.Response(body=path.read_bytes(), content_type=TYPES[path.suffix], charset='utf-8')


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
