#!/bin/sh
# Installs a Python from conda-forge, unless it is there. Usage: conda-python.sh VERSION FOLDER
set -eu
unset PYTHONPATH  # a sourced ROS's packages are for another Python
installer=.venv-versions/installer

if [ ! -x "$2/bin/python" ]; then
    python3 -m venv $installer
    $installer/bin/python -m pip install --quiet py-rattler==0.30.2
    $installer/bin/python tools/conda_python.py "$1" "$2"
fi
