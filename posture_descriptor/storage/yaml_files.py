"""YAML files as people type them."""

import re
from pathlib import Path
from typing import Any

import yaml

from posture_descriptor.errors import InputError

MAX_BYTES = 1 << 20
MAX_ALIASES = 24  # nested ones multiply, so that a few lines can stand for gigabytes
# `ros2 topic echo` prints this among the messages.
LOST_NOTICE = re.compile(rb'A message was lost!!!(\s+total count( change)?: ?\d+)*')


class _Loader(yaml.SafeLoader):
    """PyYAML's, with the checks that it has no option for."""

    _aliases = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._aliases += self.check_event(yaml.AliasEvent)
        if self._aliases > MAX_ALIASES:
            raise InputError(f'it has more than {MAX_ALIASES} aliases')
        return super().compose_node(parent, index)

    def scan_plain(self) -> Any:
        """Text pasted from a web page brings these, and they look like plain spaces."""
        token: Any = super().scan_plain()
        if '\xa0' in token.value:
            problem = 'it has a no-break space: type a plain one'
            raise yaml.MarkedYAMLError(None, None, problem, token.start_mark)
        return token

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would silently keep the last of two equal keys."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        None, None, f'{key.value} is repeated', key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


# ROS takes 1e3 for a number, and PyYAML does not.
_Loader.add_implicit_resolver(
    'tag:yaml.org,2002:float', re.compile(r'[-+]?\d+\.?\d*[eE][-+]?\d+$'), list('-+0123456789')
)
_Loader.add_constructor('tag:yaml.org,2002:opencv-matrix', _Loader.construct_mapping)


def read_yaml(path: Path) -> Any:
    """The first document that holds anything: `ros2 topic echo` prints one for each message."""
    try:
        with path.open('rb') as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise InputError(f'it is larger than {MAX_BYTES >> 20} MiB')
        text = text.removeprefix(b'%YAML:1.0')  # OpenCV's own spelling
        text = LOST_NOTICE.sub(b'', text)
        return next(filter(None, yaml.load_all(text, _Loader)), None)
    except OSError as error:
        raise InputError(f'cannot read {path}: {error.strerror}') from error
    except yaml.MarkedYAMLError as error:
        line = f' line {error.problem_mark.line + 1}:' if error.problem_mark else ''
        raise InputError(f'{path} is not valid YAML:{line} {error.problem}') from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f'cannot read {path} as YAML: {" ".join(str(error).split())}') from error
