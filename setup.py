"""For pip: the library and the command, without ROS. colcon builds from CMakeLists.txt."""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

manifest = ElementTree.parse('package.xml')

setup(
    name=manifest.findtext('name'),
    version=manifest.findtext('version'),
    description=manifest.findtext('description'),
    license=manifest.findtext('license'),
    long_description=Path('README.md').read_text(encoding='utf-8'),
    long_description_content_type='text/markdown',
    classifiers=['Typing :: Typed'],
    python_requires='>=3.10',
    install_requires=[
        'aiohttp>=3.8',
        'joblib>=0.17',
        'lz4>=3.1',
        'matplotlib>=3.5',
        'mcap>=1.1',
        'numpy>=1.21',
        'opencv-python-headless>=4.5.4',
        'paho-mqtt>=1.5',
        'pillow>=9',
        'psutil>=5.9',  # without it, joblib needs the pgrep command to stop its workers
        'pyyaml>=5.4',
        'rosbags>=0.11',
        'scikit-learn>=1.0',
        'scipy>=1.8',
        'tqdm>=4.57',
        'zstandard>=0.15',
    ],
    extras_require={'realsense': ['pyrealsense2>=2.54']},
    packages=find_packages(include=['posture_descriptor*']),
    package_data={
        'posture_descriptor': ['py.typed', 'models/*', 'recordings/demo.npz', 'web/static/*']
    },
    data_files=[('share/posture_descriptor/msg', sorted(map(str, Path('msg').glob('*.msg'))))],
    entry_points={'console_scripts': ['posture-descriptor = posture_descriptor.cli.main:main']},
)
