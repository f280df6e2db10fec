# Each target does its own set-up, inside $(VENV). A sourced ROS is used if there is one,
# and otherwise wheels: ROS=jazzy or ROS=kilted.
ROS ?= $(if $(AMENT_PREFIX_PATH),sourced,jazzy)
VENV ?= .venv-$(ROS)
SHELL := bash
# The set-up compiles no bytecode, so without a cache every start of a node would.
unexport PYTHONDONTWRITEBYTECODE

IN_VENV := source $(VENV)/bin/activate &&
IN_ROS := $(IN_VENV) source $(VENV)/install/local_setup.bash &&

.PHONY: demo test lint versions build clean

demo: build out/demo.npz
	$(IN_ROS) python -m tools.demo out/demo.npz out/demo.gif

test: build
	$(IN_ROS) python -m pytest --numprocesses 2 --dist loadfile $(TESTS)

lint: $(VENV)/ready
	$(IN_VENV) ruff check && ruff format --check && mypy

# The whole-room job on the Python and libraries of each ROS release and the newest, without ROS.
versions:
	for release in humble jazzy lyrical newest; do tools/check-versions.sh $$release || exit; done

# Through a link, since CMake refuses NumPy's headers if they lie inside the source folder.
build: $(VENV)/ready
	ln -sfn "$$PWD" $(VENV)/src
	$(IN_VENV) python -m colcon --log-base $(VENV)/log build --paths $(VENV)/src --symlink-install \
		--build-base $(VENV)/build --install-base $(VENV)/install \
		--cmake-args -DBUILD_TESTING=OFF --no-warn-unused-cli

clean:
	rm -rf .venv-* out

out/demo.npz: $(wildcard training/demo_recording.py training/simulator/*.py) | $(VENV)/ready
	$(IN_VENV) python -m training.demo_recording $@

$(VENV)/ready: setup.py tools/set-up.sh $(wildcard tools/*.txt)
	tools/set-up.sh $(VENV) $(ROS)
	touch $@
