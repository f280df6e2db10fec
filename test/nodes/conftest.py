import pytest


@pytest.fixture
def graph():
    from support.ros import Graph

    with Graph() as graph:
        yield graph
