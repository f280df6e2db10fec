"""rosbag2's SQLite storage, through sqlite3: rosbags refuses a file that is cut or has a log.

Only the two tables that every release has are read.
"""

import shutil
import sqlite3
from collections.abc import Container, Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard

from posture_descriptor.recordings.bags.storage import MAX_MESSAGE, BagFile, Message, Topic, unpack

MAGIC = b'SQLite format 3\0'
TABLE_LEAF = b'\x0d'  # the first byte of such a page (sqlite.org/fileformat.html)
# SQLite keeps any type in any column, and damage makes use of that.
ROWS = (
    'SELECT id, topic_id, ifnull(CAST(timestamp AS INTEGER), 0), ifnull(length(data), 0) '
    'FROM messages WHERE id > ? ORDER BY id'
)
DATA = "SELECT CAST(ifnull(data, '') AS BLOB) FROM messages WHERE id = ?"


class SqliteFile(BagFile):
    _scratch: 'TemporaryDirectory[str] | None' = None
    _is_damaged = False

    def messages(self, wanted: Container[str]) -> Iterator[Message]:
        logs = [Path(f'{self.path.resolve()}-{ending}') for ending in ('wal', 'journal')]
        logs = [log for log in logs if log.is_file() and log.stat().st_size]
        path, last = self._copy(logs) if logs or self.is_zstd else self.path, 0
        with _connected(path, '?immutable=1') as db:
            topics = {
                key: Topic(str(name), str(kind))
                for key, name, kind in db.execute('SELECT id, name, type FROM topics')
            }
            page_size, count = _layout(path)
            # After a power loss the header may count more pages than reached the disk, or fewer.
            if path.stat().st_size == page_size * count and not self._is_damaged:
                with suppress(sqlite3.DatabaseError):
                    for key, topic_id, time_ns, size in db.execute(ROWS, (0,)):
                        topic = topics[topic_id]
                        data = _data(db, key, size) if topic.name in wanted else b''
                        yield Message(topic, time_ns, data)
                        last = key
                    return
        self._is_damaged = True
        yield from _salvaged(self._copy(logs), page_size, topics, last)
        raise EOFError

    def release(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
        self._scratch = None

    def _copy(self, logs: list[Path]) -> Path:
        """Unpacked and with its logs applied. SQLite may change this one."""
        if self._scratch is None:
            scratch = TemporaryDirectory(prefix='posture-descriptor-')
            copy = Path(scratch.name, 'bag')
            with self.open() as source, copy.open('wb') as target, suppress(zstandard.ZstdError):
                shutil.copyfileobj(source, target)
            for log in logs:
                shutil.copyfile(log, f'{copy}-{log.name.rpartition("-")[2]}')
            if logs:
                with _connected(copy) as db:
                    db.execute('PRAGMA wal_checkpoint')
            self._scratch = scratch
        return Path(self._scratch.name, 'bag')


def _salvaged(copy: Path, page_size: int, topics: dict[int, Topic], last: int) -> Iterator[Message]:
    """A table's inner pages lie after the rows that they point to, so a cut hides up to all of
    them. SQLite still reads each leaf page if that is named as the table's root."""
    pages = copy.stat().st_size // page_size
    with copy.open('r+b', buffering=0) as file:
        file.truncate(pages * page_size)  # or half a page would be filled up with zeros
        file.seek(28)
        file.write(pages.to_bytes(4, 'big'))
        with _connected(copy) as db:
            db.executescript('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF')
            for page in range(2, pages + 1):
                file.seek((page - 1) * page_size)
                if file.read(1) != TABLE_LEAF:
                    continue
                db.executescript(
                    f"UPDATE sqlite_master SET rootpage = {page} WHERE name = 'messages';"
                    'PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON'
                )
                with suppress(sqlite3.DatabaseError):  # the row that is cut
                    for key, topic_id, time_ns, size in db.execute(ROWS, (last,)).fetchall():
                        if topic_id in topics and size:  # else it is another table's
                            yield Message(topics[topic_id], time_ns, _data(db, key, size))
                            last = key


def _connected(path: Path, options: str = '') -> 'closing[sqlite3.Connection]':
    db = sqlite3.connect(path.resolve().as_uri() + options, uri=True)
    db.execute('PRAGMA writable_schema = ON')  # or a file that is too short is refused
    return closing(db)


def _data(db: sqlite3.Connection, key: int, size: int) -> bytes:
    rows = db.execute(DATA, (key,)).fetchall() if size <= MAX_MESSAGE else []
    return rows[0][0] if rows else b''


def _layout(path: Path) -> tuple[int, int]:
    """The size and number of pages, as the header has them."""
    with path.open('rb') as file:
        size, count = unpack(file, '>16xH10xI')
    return 65536 if size == 1 else max(size, 512), count
