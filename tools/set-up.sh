#!/bin/sh
# Makes a virtual environment with everything that the demo and the tests need.
# Usage: set-up.sh FOLDER jazzy|kilted|sourced
set -eu
folder=$1 ros=$2 python=${PYTHON:-python3}
install="$folder/bin/python -m pip install --quiet --no-compile -e . -r tools/requirements.txt"

if [ "$ros" = sourced ]; then
    "$python" -m venv --system-site-packages "$folder"
    # ROS's messages are compiled against the system's NumPy, so keep that version.
    "$python" -c 'import numpy; print(f"numpy=={numpy.__version__}")' > "$folder/constraints.txt"
    $install -c "$folder/constraints.txt"
else
    # The ROS wheels have no build for a Python past this one.
    last=$(cat .python-version)
    if "$python" -c "import sys; sys.exit(sys.version_info[1] <= ${last#3.})"; then
        python=$PWD/.venv-versions/$last/bin/python
        tools/conda-python.sh "$last" "${python%/bin/python}"
    fi
    "$python" -m venv "$folder"
    $install -r "tools/ros-$ros.txt"
    # The wheels name include folders of the machine that built them.
    sed -i 's|\(INTERFACE_INCLUDE_DIRECTORIES\) "/opt/python/.*"|\1 ""|' \
        "$folder"/share/*/cmake/*_pyExport.cmake
    # This cv_bridge is ROS 1's, and copies pixels by a method that NumPy 2.3 removed.
    sed -i 's|\.data = cvim\.tostring()|.data.frombytes(cvim.tobytes())|' \
        "$folder"/lib/python*/site-packages/cv_bridge/core.py
    cat >> "$folder/bin/activate" <<'END'
export AMENT_PREFIX_PATH="$VIRTUAL_ENV" CMAKE_PREFIX_PATH="$VIRTUAL_ENV"
END
fi
