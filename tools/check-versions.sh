#!/bin/sh
# Installs the package beside the versions of a ROS release's Ubuntu, or the newest, and labels a room.
# Usage: check-versions.sh humble|jazzy|lyrical|newest
set -eu
case $1 in
    # Humble's scikit-learn, 0.23, has no wheel for its Python.
    humble) python=3.10 numpy=1.21 opencv=4.5.4 scipy=1.8 sklearn=1.0 ;;
    jazzy) python=3.12 numpy=1.26 opencv=4.6 scipy=1.11 sklearn=1.4 ;;
    lyrical) python=3.14 numpy=2.3 opencv=4.10 scipy=1.16 sklearn=1.7 ;;
    newest) python=3.15 ;;
    *) echo "$0: unknown release $1" >&2 && exit 2 ;;
esac
unset PYTHONPATH  # a sourced ROS's packages are for another Python
folder=$PWD/.venv-versions/$1

tools/conda-python.sh $python "$folder"
"$folder/bin/python" -m pip install --quiet --no-compile --root-user-action ignore --prefer-binary \
    . hypothesis pytest ${numpy:+"numpy==$numpy.*" "opencv-python-headless==$opencv.*" \
    "scipy==$scipy.*" "scikit-learn==$sklearn.*"}
echo "$1: Python $python, NumPy ${numpy:-newest}, OpenCV ${opencv:-newest}"
# Without the checkout on the path, so that what pip installed is what runs.
"$folder/bin/pytest" --quiet -o pythonpath=test test/test_whole_room.py test/compatibility/test_files.py
