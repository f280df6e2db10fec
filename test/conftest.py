from pathlib import Path

import pytest
from hypothesis import settings

from posture_descriptor.threads import use_one_thread

use_one_thread()
settings.register_profile('seeded', derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile('seeded')

DATA = Path(__file__).parents[2] / 'shared' / 'data'


@pytest.fixture(scope='session')
def real_data():
    if not DATA.is_dir():
        pytest.skip('needs the real depth data in ../shared/data')
    return DATA


@pytest.fixture
def stopped_broker(tmp_path):
    from support.mqtt import Mosquitto  # after the threads are limited

    broker = Mosquitto(tmp_path)
    yield broker
    broker.stop()


@pytest.fixture
def broker(stopped_broker):
    return stopped_broker.start()
