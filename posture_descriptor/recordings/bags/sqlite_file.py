"""rosbag2's SQLite storage. Only the two tables that every release has are read."""

import shutil
import sqlite3
from collections.abc import Container, Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard

from posture_descriptor.recordings.bags.sqlite_pages import is_whole, rows_after
from posture_descriptor.recordings.bags.storage import MAX_MESSAGE, BagFile, Message, Topic

MAGIC = b'SQLite format 3\0'
LOGS = ('-wal', '-journal')
# SQLite keeps any type in any column, and damage makes use of that.
ROWS = (
    'SELECT id, topic_id, ifnull(CAST(timestamp AS INTEGER), 0), ifnull(length(data), 0) '
    'FROM messages ORDER BY id'
)
DATA = "SELECT CAST(ifnull(data, '') AS BLOB) FROM messages WHERE id = ?"


class SqliteFile(BagFile):
    _scratch: 'TemporaryDirectory[str] | None' = None

    def messages(self, wanted: Container[str]) -> Iterator[Message]:
        path, last = self._settled(), 0
        with closing(sqlite3.connect(f'{path.resolve().as_uri()}?immutable=1', uri=True)) as db:
            db.execute('PRAGMA writable_schema = ON')  # or a file that is too short is refused
            topics = {
                key: Topic(str(name), str(kind))
                for key, name, kind in db.execute('SELECT id, name, type FROM topics')
            }
            with suppress(sqlite3.DatabaseError):
                if is_whole(path):
                    for key, topic_id, time_ns, size in db.execute(ROWS):
                        topic, data = topics[topic_id], b''
                        if topic.name in wanted and size <= MAX_MESSAGE:
                            (data,) = db.execute(DATA, (key,)).fetchone() or (b'',)
                        yield Message(topic, time_ns, data)
                        last = key
                    return
        for topic_id, time_ns, data in rows_after(path, last, topics):
            topic = topics[topic_id]
            yield Message(topic, time_ns, data if topic.name in wanted else b'')
        raise EOFError

    def release(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
        self._scratch = None

    def _settled(self) -> Path:
        """The file, or a copy if SQLite must unpack it or apply its log, which would change it."""
        logs = [Path(f'{self.path.resolve()}{ending}') for ending in LOGS]
        logs = [log for log in logs if log.is_file() and log.stat().st_size]
        if not logs and not self.is_zstd:
            return self.path
        if self._scratch is None:
            scratch = TemporaryDirectory(prefix='posture-descriptor-')
            self._copy(Path(scratch.name, 'bag'), logs)
            self._scratch = scratch
        return Path(self._scratch.name, 'bag')

    def _copy(self, copy: Path, logs: list[Path]) -> None:
        with self.open() as source, copy.open('wb') as target, suppress(zstandard.ZstdError):
            shutil.copyfileobj(source, target)
        for log in logs:
            shutil.copyfile(log, f'{copy}-{log.name.rpartition("-")[2]}')
        if logs:
            with closing(sqlite3.connect(copy)) as db:
                db.execute('PRAGMA writable_schema = ON')
                db.execute('PRAGMA wal_checkpoint')
