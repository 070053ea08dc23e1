import pytest
from matplotlib.figure import Figure

from coalg import OrderedCRP
from coalg.sampling import updown_scene


@pytest.fixture
def ax():
    return Figure(layout="constrained").add_subplot()


@pytest.fixture(scope="session")
def scene():
    return updown_scene(OrderedCRP(alpha="1/2", theta=1), start=(40, 10, 25), height=8, rng=2)
