"""Plays a match through the API, and presses the pages' buttons."""

import cv2
import numpy as np

AWKWARD_NAMES = ["O'Sullivan", "Søren", "丁俊晖", "<b>x</b>", "=1+1", "Wolfeschlegelsteinhausenbergerdorffabcde"]
LATE_PICTURE = ["preview.jpg"]  # a starved machine can miss a picture, and the page asks again
SERVICE_AWAY = ["net::ERR_", "WebSocket"]  # what the browser itself logs while the service is down


def detect(api, shot):
    """As a camera would send it."""
    return api.ok("POST", "/matches/1/shots?source=detector", json=shot)


def match_state(api):
    return api.ok("GET", "/tables/1")["match"]["state"]


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def in_dialog(page, name):
    """Presses a button that closes the dialog that it is in."""
    dialog = page.get_by_role("dialog").last.element_handle()
    press(page.get_by_role("dialog").last, name)
    dialog.wait_for_element_state("hidden")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def picture_of(page_or_element, **options):
    return cv2.imdecode(np.frombuffer(page_or_element.screenshot(**options), np.uint8), cv2.IMREAD_UNCHANGED)
