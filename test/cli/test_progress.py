import io
import sys
import tempfile
from pathlib import Path

import pytest

from posture_descriptor.cli import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_bar_shows_only_in_a_terminal(monkeypatch):
    for stream in (Terminal(), io.StringIO()):
        monkeypatch.setattr(sys, 'stderr', stream)
        assert list(progress.in_parallel(abs, [-1, 2, -3], 1)) == [1, 2, 3]
        assert ('0/3' in stream.getvalue()) == stream.isatty()


@pytest.mark.filterwarnings('error::pytest.PytestUnhandledThreadExceptionWarning')
def test_results_keep_their_order_and_an_error_ends_the_work():
    assert list(progress.in_parallel(abs, range(40), 2)) == list(range(40))
    with pytest.raises(ValueError, match="'x'"):
        list(progress.in_parallel(int, [*'123456', 'x', *'7' * 20], 2))


def test_what_workers_leave_behind_is_removed():
    left = list(progress.in_parallel(tempfile.mkdtemp, ['a', 'b'], 2))
    assert [(path[-1], Path(path).exists()) for path in left] == [('a', False), ('b', False)]
