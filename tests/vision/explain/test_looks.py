"""What two looks and the blobs between them show, where one of them misleads."""

from dataclasses import replace

import numpy as np
import pytest

from referee.facts import facts_of
from tests.models.test_naming import seen
from tests.vision.explain.made_up import (
    BED,
    NOBODY,
    OVERHEAD,
    STEP,
    R,
    covering,
    events_of,
    moment,
    piece,
    scene_of,
    slowing,
    stroke_of,
    track,
)
from vision.explain.cushions import find_bounces
from vision.explain.jump_cuts import before_a_jump
from vision.explain.strokes import find_stroke
from vision.observe.blobs import Blobs
from vision.observe.episode import Episode
from vision.observe.pieces import SAME
from vision.tracks.following import Nudge, follow

RIGHT = np.array([1, 0])


def episode(pieces, found, blobs_at, same=1.0):
    """Three seconds, in the first of which every piece is as it was."""
    moments = []
    for t in np.arange(0, 3, STEP):
        mm, readings = np.array(blobs_at(t), float).reshape(-1, 2), np.zeros((len(pieces), 6))
        readings[:, SAME] = 1.0 if t < 1 else same
        blobs = Blobs(mm / 2.5, mm, np.ones(len(mm)), np.full((len(mm), 3), 50.0))
        moments.append(replace(moment(t), blobs=blobs, readings=readings))
    pieces = [replace(each, intact_t=1.0, colour=np.full(3, 50.0)) for each in pieces]
    return Episode(OVERHEAD, pieces, [None] * len(pieces), moments, found, NOBODY, NOBODY, -10.0)


@pytest.mark.parametrize(("shift_mm", "is_cut"), [(20, False), (600, True)])
def test_balls_that_a_break_hardly_moves_are_no_cut_in_the_video(shift_mm, is_cut):
    racked = [piece((1900, 600)), piece((1950, 630))]
    found = [replace(piece(ball.mm - (shift_mm, 0)), novel=True) for ball in racked]
    jump = before_a_jump(episode(racked, found, lambda t: [ball.mm for ball in found] if t > 1 else []))
    assert (jump is not None) == is_cut


def test_a_ball_that_stops_in_the_place_of_another_is_not_that_one():
    def ball(x, look):
        return replace(piece((x, 600)), appearance=seen(look), novel=True)

    def blobs_at(t):
        white, yellow = np.interp(t, (1, 1.5), (500, 904)), np.interp(t, (1.5, 2.5), (900, 1400))
        return [(x, 600) for x, since in ((white, 1.0), (yellow, 1.6)) if t > since]

    before, after = [ball(500, "white"), ball(900, "yellow")], [ball(904, "white"), ball(1400, "yellow")]
    scene = follow(episode(before, after, blobs_at, same=0.2))
    assert sorted((each.before.mm[0], each.after.mm[0]) for each in scene.tracks) == [(500, 904), (900, 1400)]


@pytest.mark.parametrize(("misses", "stays"), [(3, True), (5, False)])
def test_a_ball_that_look_after_look_fails_to_find_in_the_open_has_gone(misses, stays):
    scene = follow(episode([replace(piece((400, 32), "cue"), misses=misses)], [], lambda t: []))
    assert len(scene.resting) == stays


def test_a_shadow_that_runs_ahead_of_a_ball_into_a_pocket_is_not_a_second_ball():
    def blobs_at(t):
        ball = np.array([1640, 900]) + (t - 1) * np.array([900, -900])
        return [mm for mm in (ball, np.add(ball, (100, -100))) if t > 1.05 and mm[1] > 0]

    scene = follow(episode([piece((1640, 900))], [], blobs_at, same=0.0))
    assert [(ball.before is not None, ball.exit.pocket) for ball in scene.tracks] == [(True, 4)]


@pytest.mark.parametrize(("gap_radii", "is_stroke"), [(2.05, True), (10, False)])
def test_a_cue_ball_that_stays_put_may_still_have_sent_the_ball_beside_it(gap_radii, is_stroke):
    red = slowing("red", 1, (1000 + gap_radii * R, 600), RIGHT, 500)
    assert (stroke_of(red, resting=[piece((1000, 600), "cue")]) is not None) == is_stroke


@pytest.mark.parametrize(("arm", "is_stroke"), [(((850, 600), (300, 600)), True), (((1000, 750), (1000, 1270)), False)])
def test_a_tap_too_short_to_roll_clear_is_a_stroke_if_the_player_was_aiming_along_it(arm, is_stroke):
    cue = slowing("cue", 2, (1000, 600), RIGHT, 105)
    moments = [*(covering(t, arm) for t in np.arange(1, 2, 0.1)), moment(20)]
    assert (stroke_of(replace(cue, quality=cue.quality * 0.3), moments=moments) is not None) == is_stroke


def test_one_stray_blob_is_no_rebound_for_a_ball_that_ends_beside_it():
    ball = track("red", (1, 60, 400), (1.2, 46, 400), (1.23, 34, 400), (1.27, 44, 400), (1.6, 38, 400), (2, 38, 400))
    assert all(bounce.confidence < 0.5 for bounce in find_bounces(ball, BED))


def test_a_cue_ball_that_hits_nothing_and_is_then_nowhere_was_picked_up():
    cue = slowing("cue", 1, (1000, 600), RIGHT, 500)
    assert stroke_of(cue) and not stroke_of(replace(cue.part(slice(8)), after=None))


@pytest.mark.parametrize(("clear", "moved"), [(True, True), (False, False)])
def test_a_ball_that_was_measured_beside_a_player_may_be_a_little_off(clear, moved):
    before = replace(piece((900, 600)), clear=clear, appearance=seen("black"))
    scene = follow(episode([before], [replace(piece((910, 600)), appearance=seen("black"))], lambda t: [], same=0.6))
    assert bool(scene.tracks) == moved


@pytest.mark.parametrize(("neighbour_y", "first"), [(656 + 2 * R, "3"), (900, "pink")])
def test_a_ball_that_the_pack_pushes_was_not_feathered_by_the_cue_ball_going_past(neighbour_y, first):
    cue = track("cue", (1, 400, 600 - 7), (1.5, 1400, 600 - 7), (2, 1500, 300))
    pink, red = piece((1300, 656), "pink"), piece((1300, neighbour_y), "red")
    scene = scene_of(cue, slowing("3", 1.5, (1400 + 2 * R, 593), RIGHT, 400), resting=[pink, red])
    stroke = find_stroke(replace(scene, nudges=[Nudge(pink, 1.5, 0.2)]))
    assert facts_of(events_of(stroke)).first == (first,)
