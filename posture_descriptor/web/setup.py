"""The settings that the page changes. Each change is checked, then saved, then applied."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

from posture_descriptor.errors import InputError
from posture_descriptor.events.zones import Zones
from posture_descriptor.home.broker import Broker, read_password
from posture_descriptor.home.journal import Journal
from posture_descriptor.results import Zone
from posture_descriptor.settings import ClassifySettings, HomeSettings, all_settings
from posture_descriptor.storage.config import read_config
from posture_descriptor.storage.config_edit import update_config
from posture_descriptor.web.guard import save_private

LOGIN = 'broker', 'port', 'tls', 'username'
LONGEST_NAME = 60
Values = Mapping[str, Any]


class Setup:
    """Its methods wait for the disk and the broker. Those that save return a note, or ''."""

    def __init__(
        self, journal: Journal, path: Path, apply_zones: Callable[[Values], object], given: Values
    ) -> None:
        """`given` are the settings in force, which a command line may have overridden."""
        self.journal, self.path, self._apply_zones, self._lock = journal, path, apply_zones, Lock()
        self._known = self._in_file()
        self._overridden = {name for name, value in given.items() if value != self._known[name]}
        self._zones: tuple[Zone, ...] | None = None

    @property
    def zones(self) -> tuple[Zone, ...]:
        """Those in force. A change counts from its saving, a moment before reports have it."""
        shown = self.journal.shot.report.zones if self.journal.shot else ()
        if self._zones is not None and _as_settings(shown) == _as_settings(self._zones):
            self._zones = None
        return shown if self._zones is None else self._zones

    def change_zone(self, old_name: str | None, new: Values | None) -> str:
        """Adds a zone, replaces one, or deletes one."""
        with self._lock:
            if self.journal.shot is None:
                raise InputError('zones can be changed once the camera has been seen')
            zones = [zone for zone in self.zones if zone.name != old_name]
            if new is not None:
                if _zone(new).name.casefold() in (zone.name.casefold() for zone in zones):
                    raise InputError(f'another zone is named {_zone(new).name} already')
                names = [zone.name for zone in self.zones]
                zones.insert(names.index(old_name) if old_name in names else len(zones), _zone(new))
            values, in_file = _as_settings(tuple(zones)), self._in_file()
            Zones(ClassifySettings(**values))
            if any(in_file[name] != self._known[name] for name in values):
                raise InputError(f'the zones in {self.path} have been edited: restart to load them')
            note = self._save(values)
            self._zones = tuple(zones)
            self._apply_zones(values)
            return note

    def test_broker(self, form: Values) -> str:
        settings, password = self._login(form)
        broker = Broker(settings, password)
        try:
            with broker.connect(f'posture_test_{uuid4().hex[:8]}'):
                return f'{broker} accepts this login'
        except OSError as error:
            raise InputError(broker.trouble(error)) from error

    def change_broker(self, form: Values) -> str:
        with self._lock:
            settings, password = self._login(form)
            if password:
                # A new file, so that the old login stays whole if the settings cannot be saved.
                file = self.path.absolute().with_name(
                    f'{self.path.stem}.{uuid4().hex[:8]}.password'
                )
                settings = replace(settings, password_file=str(file))
            old = Path(self.journal.bridge.settings.password_file)
            try:
                if password:
                    save_private(file, password)
                Broker(settings)
                note = self._save(
                    {x: getattr(settings, x) for x in (*LOGIN, 'password_file', 'snapshot')}
                )
            except (InputError, OSError):
                if password:
                    file.unlink(missing_ok=True)
                raise
            self.journal.bridge.reconnect(settings)
            if str(old) != settings.password_file and old.match(
                f'{self.path.stem}.{"?" * 8}.password'
            ):
                old.unlink(missing_ok=True)
            return note

    def change_keeping(self, form: Values) -> str:
        with self._lock:
            values = {name: form[name] for name in ('clips', 'history', 'keep_days')}
            settings = replace(self.journal.settings, **values)
            note = self._save(values)
            self.journal.later(lambda: self.journal.keep(settings)).result()
            return note

    def _login(self, form: Values) -> tuple[HomeSettings, str]:
        """With the password that was typed. None is typed to keep the one that there is."""
        old, password = self.journal.bridge.settings, form.get('password', '')
        new = replace(old, **{name: form[name] for name in (*LOGIN, 'snapshot')})
        if not isinstance(password, str) or password != password.strip() or '\n' in password:
            raise InputError('the password starts or ends with a space')
        if not new.username:
            if password:
                raise InputError('a password needs a user name')
            return replace(new, password_file=''), ''
        # Or whoever can open the page could have the password sent to a broker of theirs.
        if (
            not password
            and any(getattr(old, x) != getattr(new, x) for x in LOGIN)
            and read_password(old)
        ):
            raise InputError('type the password again, since the broker or the user has changed')
        return new, password

    def _save(self, values: Values) -> str:
        in_file = self._in_file()
        update_config(
            self.path,
            {name: x for name, x in values.items() if x != in_file[name] or name == 'broker'},
        )
        self._known |= values
        if overridden := ', '.join(sorted(self._overridden.intersection(values))):
            return f'at the next start, the command line will override {overridden}'
        return ''

    def _in_file(self) -> dict[str, Any]:
        defaults = {name: item.default for name, item in all_settings().items()}
        return defaults | (read_config(self.path) if self.path.exists() else {})


def _zone(form: Values) -> Zone:
    name = form['name'].strip() if isinstance(form['name'], str) else ''
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f'give the zone a name, of {LONGEST_NAME} characters at most')
    corners = tuple((round(float(x), 2), round(float(y), 2)) for x, y in form['corners'])
    zone = Zone(name, corners, form['kind'] == 'ignored', form['kind'] == 'resting')
    try:
        Zones(ClassifySettings(**_as_settings((zone,))))
    except InputError as error:
        raise InputError('a zone needs three or more corners, in order round an area') from error
    return zone


def _as_settings(zones: tuple[Zone, ...]) -> dict[str, Any]:
    def outline(zone: Zone) -> str:
        return ' '.join(f'({round(x, 3):g}, {round(y, 3):g})' for x, y in zone.corners)

    return {
        'zones': tuple(f'{zone.name}: {outline(zone)}' for zone in zones),
        'resting_zones': tuple(zone.name for zone in zones if zone.resting),
        'ignored_zones': tuple(zone.name for zone in zones if zone.ignored),
    }
