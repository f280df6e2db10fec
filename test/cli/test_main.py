import subprocess
import sys
from pathlib import Path

import pytest

from posture_descriptor.cli.main import COMMANDS

PROBE = """
import sys
from posture_descriptor.cli.main import main
try:
    main([sys.argv[1], '--help'])
finally:
    print(*sys.modules, file=sys.stderr)
"""


@pytest.mark.parametrize('command', COMMANDS)
def test_help_loads_no_heavy_library(command):
    done = subprocess.run(
        [sys.executable, '-c', PROBE, command],
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
        check=True,
    )
    assert done.stdout.startswith(f'usage: posture-descriptor {command}')
    assert not {'numpy', 'cv2', 'sklearn', 'matplotlib', 'rosbags', 'rclpy'} & {
        *done.stderr.split()
    }
