"""YAML files as people type them."""

from pathlib import Path
from typing import Any

import yaml

from posture_descriptor.errors import InputError

MAX_BYTES = 1 << 20


class _Loader(yaml.SafeLoader):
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


def read_yaml(path: Path) -> Any:
    """The first document that holds anything: `ros2 topic echo` prints one for each message."""
    try:
        with path.open('rb') as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise InputError(f'it is larger than {MAX_BYTES >> 20} MiB')
        return next(filter(None, yaml.load_all(text, _Loader)), None)
    except OSError as error:
        raise InputError(f'cannot read {path}: {error.strerror}') from error
    except yaml.MarkedYAMLError as error:
        line = f' line {error.problem_mark.line + 1}:' if error.problem_mark else ''
        raise InputError(f'{path} is not valid YAML:{line} {error.problem}') from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f'cannot read {path} as YAML: {" ".join(str(error).split())}') from error
