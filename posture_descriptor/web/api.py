"""What the page's scripts ask for. An InputError becomes a 400 with its message."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast
from uuid import uuid4

from aiohttp import web

from posture_descriptor.errors import InputError
from posture_descriptor.home.clips import Shot
from posture_descriptor.results import UNKNOWN, Event, EventType, Zone
from posture_descriptor.web.guard import Handler
from posture_descriptor.web.setup import LOGIN, Setup
from posture_descriptor.web.view import place_at, projection

Form = dict[str, Any]


class Api:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._journal, self._bridge = setup, setup.journal, setup.journal.bridge
        self._drawn: tuple[Shot, bytes] | None = None

    def routes(self) -> list[web.RouteDef]:
        setup = self._setup
        asked = {
            'state': self._state,
            'settings': self._settings,
            'alarms': self._alarms,
            'days': self._days,
        }
        told: dict[str, Callable[[Form], object]] = {
            'place': lambda form: place_at(self._shot(), float(form['u']), float(form['v'])),
            'zone': lambda form: setup.change_zone(form['old_name'], form['zone']),
            'broker': setup.change_broker,
            'broker/test': setup.test_broker,
            'test-alarm': self._test_alarm,
            'acknowledge': lambda form: self._bridge.acknowledge([*form['ids']]),
            'keeping': setup.change_keeping,
            'erase': self._erase,
        }
        return [
            *(web.get(f'/api/{name}', _as_json(work)) for name, work in asked.items()),
            *(web.post(f'/api/{name}', _as_json(work)) for name, work in told.items()),
            web.get('/api/view', self._view),
            web.get('/api/clip', self._clip),
        ]

    def _shot(self) -> Shot:
        if (shot := self._journal.shot) is None:
            raise InputError('the camera has not been seen yet')
        return shot

    def _state(self) -> Form:
        bridge, shot = self._bridge, self._journal.shot
        found = bridge.fall_detection
        postures = shot.report.postures if shot and found.status != 'no_data' else ()
        has_floor = shot and shot.report.scene.floor_source != 'assumed'
        return {
            'name': bridge.device.name,
            **vars(found),
            'view': shot and [shot.frame.camera.width, shot.frame.camera.height],
            'projection': projection(shot) if shot and has_floor else None,
            'people': [{'id': p.person.id, 'label': p.label, 'zones': p.zones} for p in postures],
            'zones': [vars(zone) | {'kind': _kind(zone)} for zone in self._setup.zones],
            'alarms': [vars(notice) for notice in bridge.alarms],
            'connected': bridge.connected,
            'broker_problem': bridge.problem,
            'disk_problem': bridge.disk_problem or self._journal.problem,
        }

    def _settings(self) -> Form:
        home = self._bridge.settings
        return {
            **{name: getattr(home, name) for name in (*LOGIN, 'snapshot')},
            **vars(self._journal.settings),
            'file': str(self._setup.path),
        }

    def _alarms(self) -> list[Form]:
        alarms = {clip['id']: clip | {'open': False} for clip in self._journal.clips.listed()}
        for notice in self._journal.recording:
            alarms.setdefault(notice.id, vars(notice) | {'open': False, 'recording': True})
        for notice in self._bridge.alarms:
            alarms[notice.id] = alarms.get(notice.id, vars(notice)) | {'open': True}
        return sorted(alarms.values(), key=lambda alarm: str(alarm['received']), reverse=True)

    def _days(self) -> Form:
        return {'now': time.time(), 'days': self._journal.later(self._journal.diary.week).result()}

    def _test_alarm(self, _: Form) -> None:
        kind = cast(EventType, self._bridge.settings.alarm_on[0])
        self._bridge.event(Event(kind, 0, UNKNOWN, UNKNOWN, 1.0, (0, 0, 0), id=f'test-{uuid4()}'))

    def _erase(self, form: Form) -> None:
        if form['what'] not in ('clips', 'history'):
            raise InputError('what must be clips or history')
        self._journal.later(lambda: self._journal.erase(form['what'])).result()

    async def _view(self, _: web.Request) -> web.Response:
        """Drawn once, however many ask. The page draws the zones itself."""
        shot = self._shot()
        if self._drawn is None or self._drawn[0] is not shot:
            self._drawn = shot, replace(shot, report=replace(shot.report, zones=())).jpeg()
        return web.Response(body=self._drawn[1], content_type='image/jpeg')

    async def _clip(self, request: web.Request) -> web.StreamResponse:
        """One of its pictures, or else the whole file."""
        clips, alarm_id = self._journal.clips, request.query['id']
        if not clips.path(alarm_id).exists():
            raise web.HTTPNotFound(text='that clip has been deleted')
        if 'picture' not in request.query:
            return web.FileResponse(
                clips.path(alarm_id), headers={'Content-Disposition': 'attachment'}
            )
        jpeg = await asyncio.to_thread(clips.picture, alarm_id, int(request.query['picture']))
        return web.Response(body=jpeg, content_type='image/jpeg')


def _as_json(work: Callable[..., object]) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        form = [dict(await request.json())] if request.method == 'POST' else []
        return web.json_response(await asyncio.to_thread(work, *form))

    return handle


def _kind(zone: Zone) -> str:
    return 'ignored' if zone.ignored else 'resting' if zone.resting else 'ordinary'
