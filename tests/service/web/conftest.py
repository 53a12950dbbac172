import pytest

from tests.browsing import browser, visit  # noqa: F401
from tests.service.web.shot_camera import ShotCamera


@pytest.fixture
def camera():
    shot_camera = ShotCamera()
    yield shot_camera
    shot_camera.close()
