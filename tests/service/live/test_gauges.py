import cv2
import numpy as np
import pytest

from service.live.camera.clock import CameraClock
from service.live.camera.gauges import edge_blur_px


@pytest.mark.parametrize("sigma", [1.5, 3.0])
def test_blur_is_measured_in_pixels(sigma):
    picture = np.full((360, 640), 60, np.uint8)
    for x in range(80, 640, 120):
        cv2.circle(picture, (x, 180), 25, 230, -1, cv2.LINE_AA)
    assert edge_blur_px(cv2.GaussianBlur(picture, (0, 0), sigma)) == pytest.approx(sigma, rel=0.3)


def test_a_blank_picture_has_no_blur():
    assert edge_blur_px(np.full((360, 640), 60, np.uint8)) is None


def test_the_clock_follows_the_stamps_and_never_goes_back_when_they_are_reset():
    clock = CameraClock()
    times = [clock.time_of(stamp) for stamp in (500.0, 500.04, 0.0, 0.04, 9000.0, 9000.04)]
    steps = np.diff(times)
    assert steps[::2] == pytest.approx(0.04)
    assert (steps > 0).all() and times[-1] < 1000
