"""The files in a recording's folder."""

import re
from pathlib import Path

BAG_NAME = re.compile(r'.*\.(mcap|db3|bag)(\.zstd|\.active)?', re.IGNORECASE)


def files_in(folder: Path) -> list[Path]:
    """In natural order, so _2 before _10. Hidden files are other programs' own."""
    files = (file for file in folder.iterdir() if file.name[0] != '.' and file.is_file())
    return sorted(files, key=lambda file: re.sub(r'\d+', lambda n: n[0].zfill(24), file.name))


def bag_files_in(folder: Path) -> list[Path]:
    return [file for file in files_in(folder) if BAG_NAME.fullmatch(file.name)]
