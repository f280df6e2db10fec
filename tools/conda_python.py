"""Installs a Python from conda-forge, with no conda program: conda_python.py VERSION FOLDER"""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(version: str, folder: str) -> None:
    specs = [f'python={version}', 'pip']
    packages = await solve(['conda-forge'], specs, virtual_packages=VirtualPackage.detect())
    await install(packages, folder, show_progress=False)


if __name__ == '__main__':
    asyncio.run(main(*sys.argv[1:]))
