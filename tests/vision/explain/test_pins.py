"""Pins that seem to stand after they fell, and shadows that seem to be pins."""

from dataclasses import replace

import numpy as np
import pytest

from tests.vision.explain.made_up import NOBODY, OVERHEAD, STEP, R, moment, piece, track
from vision.explain.pins import fellings, follow_pins, shifted_pins
from vision.explain.questions.pins import pin_falls
from vision.observe.episode import Episode
from vision.observe.pieces import SAME, SHIFT

PLACE = (1700, 320)


def episode(pin, found, shift_radii=0.0, left=False):
    """One pin, which is disturbed 1 s in."""
    moments = []
    for t in np.arange(0, 3, STEP):
        readings = np.zeros((1, 6))
        readings[0, SAME], readings[0, SHIFT] = 1, (0, shift_radii * (t > 1))
        moments.append(replace(moment(t), readings=readings))
    return Episode(OVERHEAD, [pin], [1.0 if left else None], moments, found, NOBODY, NOBODY, 0.0)


@pytest.mark.parametrize(
    ("sign", "passed_by_mm", "fell"),
    [({"shift_radii": 0.12}, 20, True), ({"left": True}, 20, True), ({}, 20, False), ({"left": True}, 200, False)],
)
def test_a_pin_that_changed_as_a_ball_reached_it_fell_though_it_looks_upright(sign, passed_by_mm, fell):
    pin = replace(piece(PLACE, "brown"), kind="pin")
    seen = episode(pin, [replace(pin, mm=pin.mm - (0, 13))], **sign)
    red = track("red", (0.5, 1300, PLACE[1] + passed_by_mm), (1.5, 2100, PLACE[1] + passed_by_mm))
    unchanged, changes = follow_pins(seen)
    felled = fellings(changes + shifted_pins(seen, unchanged), [red], R)
    assert [(felling.change.before, felling.by) for felling in felled] == [(pin, [red])] * fell
    assert changes == []  # or, with no ball near, it would be taken as touched by hand


@pytest.mark.parametrize(("short_mm", "fell"), [(20, True), (90, False)])
def test_a_pin_has_fallen_if_a_ball_stops_where_it_stood_but_not_if_one_hides_it(short_mm, fell):
    pin = replace(piece(PLACE, "brown"), kind="pin", intact_t=1.4)
    red = track("red", (0.5, 1300, PLACE[1]), (1.5, PLACE[0] - short_mm, PLACE[1]))
    seen = episode(pin, [replace(red.after, novel=True)])
    seen.moments[-1].readings[0, SAME] = 0
    assert [felling.by for felling in fellings(follow_pins(seen)[1], [red], R)] == [[red]] * fell


def test_a_pin_too_many_never_falls_however_often_it_is_seen():
    shadow = replace(piece(PLACE), kind="fallen_pin", trusted=False)
    (shadow,), _ = follow_pins(episode(shadow, [replace(shadow, name="black", trusted=True)]))
    assert follow_pins(episode(shadow, [], left=True)) == ([], [])


def test_a_smear_is_no_fall_where_the_pin_is_found_just_where_it_stood():
    pin = replace(piece(PLACE, "blue"), kind="pin")
    seen = episode(pin, [pin], shift_radii=0.12)
    assert shifted_pins(seen, follow_pins(seen)[0]) == []


def lying(mm, name):
    return replace(piece(mm, name), kind="fallen_pin", novel=True)


def test_a_pin_whose_place_a_ball_now_hides_is_the_one_that_lies_beside_it():
    pin = replace(piece(PLACE, "red"), kind="pin")
    seen = episode(pin, [lying((1740, 360), "red")])
    seen.moments[-1].readings[0, SAME] = 0.3
    unchanged, [change] = follow_pins(seen)
    assert (unchanged, change.before, change.after.kind) == ([], pin, "fallen_pin")


@pytest.mark.parametrize(("score", "falls"), [(0.5, True), (1.0, False)])
def test_a_doubtful_pin_gives_up_its_name_to_one_that_has_plainly_fallen(score, falls):
    pin = replace(piece(PLACE, "blue"), kind="pin", score=score)
    _, changes = follow_pins(episode(pin, [pin, lying((1800, 1000), "blue")]))
    assert [change.after.name for change in changes] == ["blue"] * falls


def test_a_ball_that_only_rolls_away_from_beside_a_pin_did_not_fell_it():
    pin = replace(piece(PLACE, "red"), kind="pin")
    seen = episode(pin, [replace(pin, mm=pin.mm - (0, 13))], shift_radii=0.12)
    cue = track("cue", (0.95, PLACE[0] - 52, PLACE[1]), (2, 600, PLACE[1]))
    assert fellings(shifted_pins(seen, follow_pins(seen)[0]), [cue], R) == []


def test_a_pin_that_plainly_changed_as_a_ball_passed_a_little_wide_may_have_fallen():
    pin = replace(piece(PLACE, "brown"), kind="pin")
    seen = episode(pin, [replace(pin, mm=pin.mm - (0, 13), novel=True)], left=True)
    red = track("red", (0.5, 1300, PLACE[1] + 90), (1.5, 2100, PLACE[1] + 90))
    findings = pin_falls(fellings(shifted_pins(seen, follow_pins(seen)[0]), [red], R), OVERHEAD)
    assert findings.likeliest() == ()
    assert [[event.pin for event in rival.events] for rival in findings.rivals()] == [["brown"]]
