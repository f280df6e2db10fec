import pytest

from posture_descriptor.home.bridge import Bridge
from posture_descriptor.settings import PASSWORD_VARIABLE, HomeSettings


@pytest.fixture(autouse=True)
def no_password(monkeypatch):
    monkeypatch.delenv(PASSWORD_VARIABLE, raising=False)


@pytest.fixture
def settings(stopped_broker, tmp_path):
    ours = {'broker': '127.0.0.1', 'port': stopped_broker.port, 'unavailable_after': 600}
    return lambda **changes: HomeSettings(**ours | {'state_folder': str(tmp_path)} | changes)


@pytest.fixture
def start(settings):
    """Starts a bridge to the test's broker."""
    bridges = []

    def start(**changes):
        bridges.append(Bridge(settings(**changes)))
        return bridges[-1]

    yield start
    for bridge in bridges:
        bridge.close()
