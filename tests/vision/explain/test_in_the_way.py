"""A player stands between the camera and the table, or the video's frames are uneven."""

from dataclasses import replace

import numpy as np
import pytest

from tests.vision.explain.made_up import BED, STEP, R, covering, moment, piece, scene_of, slowing, stroke_of, track
from tests.vision.explain.test_hidden import episode, hidden_since, tracklet
from vision.arrays import unit
from vision.explain.changes import is_plain
from vision.explain.report import findings_of
from vision.observe.blobs import NO_BLOBS
from vision.tracks.endings import ended
from vision.tracks.linking import link
from vision.tracks.motion import gathering
from vision.tracks.players import hidden_since as covered_since
from vision.tracks.tracklets import build_tracklets

RIGHT = np.array([1, 0])


@pytest.mark.parametrize(("hidden_from", "contact_seen"), [(3.0, False), (99.0, True)])
def test_a_ball_that_a_player_hid_with_the_cue_ball_may_have_been_hit_first(hidden_from, contact_seen):
    cue = replace(slowing("cue", 5, (1000, 600), RIGHT, 400), covered_s=2.0)
    body = [covering(t, ((800, 600), (1100, 600)), width_mm=500) for t in (4.5, 4.9)]
    other = replace(piece((1000, 800), "4"), intact_t=hidden_from)
    stroke = stroke_of(cue, resting=[other], moments=[*body, moment(20)])
    assert (stroke.contact_seen, stroke.out_of_sight) == (contact_seen, [] if contact_seen else [other])


def test_a_place_that_was_seen_empty_is_not_hidden_by_a_player_who_comes_later():
    places, player = np.array([[1000.0, 600.0]] * 2), ((800, 600), (1200, 600))
    seen = scene_of(moments=[moment(1), moment(5), covering(6, player)]).episode
    assert covered_since(seen, np.array([4.0, 5.5]), places).tolist() == [0, 1]


def test_a_slow_ball_does_not_leap_off_the_table_to_a_glint_behind_it():
    ball = track("cue", (1, 2166, 200), (1.6, 1922, 136))
    ball = ball.part(ball.t <= 1.6)
    ball = replace(ball, after=None, t=np.append(ball.t, 2.0), mm=np.vstack([ball.mm, (2587, 1095)]))
    ball = ended(replace(ball, quality=np.append(ball.quality, 0.3)), episode(), STEP)
    assert BED.holds(ball.mm[-1])
    assert ball.exit is None or ball.exit.pocket is not None


def test_a_fast_ball_that_is_lost_just_short_of_a_pocket_is_not_the_next_thing_to_roll_by():
    potted, shadow = tracklet(1.0, 1.75, (1090, 70), (2342, 44)), tracklet(2.8, 3.6, (1868, 77), (2152, 118))
    source = replace(hidden_since(0.95, (1007, 71), False), latest=1.0)
    assert link([source], [potted, shadow], BED, (0, 20), STEP)[0].blobs.t[-1] < 1.75


def test_a_fast_ball_makes_one_tracklet_though_every_third_frame_was_left_out():
    places = [np.array([[300.0 + 40 * frame, 600.0]]) for frame in range(30) if frame % 3 < 2]
    seen = (replace(NO_BLOBS, places=mm, mm=mm, quality=np.ones(1), colour=np.ones((1, 3))) for mm in places)
    moments = [replace(moment(index / 20), blobs=blobs) for index, blobs in enumerate(seen)]
    assert [len(each.t) for each in build_tracklets(moments, [], R)] == [len(places)]


def test_a_pushed_ball_gathers_speed_and_a_struck_one_does_not():
    shares = np.linspace(0, 1, 20)
    pushed = track("cue", *np.column_stack([1 + shares, 1000 + 150 * shares**2 * (3 - 2 * shares), [600] * 20]))
    assert gathering(slowing("cue", 1, (1000, 600), RIGHT, 190), R) < 1 < 1.2 < gathering(pushed, R)


def test_a_cue_ball_that_meets_a_ball_just_off_a_cushion_may_touch_that_again():
    cue = track("cue", (1, 1300, 330), (2, 1480, R), (2.04, 1484, R + 2), (2.6, 1500, R + 11))
    ball = track("2", (2.04, 1484 - R / 2, 3 * R), (2.8, 1460, 3 * R + 50))
    [(_, answers)] = [each for each in findings_of(stroke_of(cue, ball), []).questions if each[0] == "rail"]
    assert min(answer.chance for answer in answers) > 0.15


@pytest.mark.parametrize(("speed", "pocket"), [(800, 2), (2400, None)])
def test_only_a_fast_ball_flies_over_a_pocket(speed, pocket):
    ball = track("1", (1, 1270, 400), (1 + 640 / speed, 1270, -240))
    ball = replace(ball.part(ball.mm[:, 1] > -200 - speed / 100), after=None)
    assert ended(ball, episode(), STEP).exit.pocket == pocket


@pytest.mark.parametrize("vacated", [True, False])
def test_a_ball_is_not_plainly_moved_until_its_old_place_is_seen_empty(vacated):
    assert is_plain(replace(track("3", (1, 800, 150), (1.4, 800, 76)), vacated=vacated)) == vacated


def test_balls_that_send_one_another_were_struck_though_a_white_ball_stands_elsewhere():
    first, second = track("4", (1, 500, 600), (1.5, 1000 - 2 * R, 600)), slowing("5", 1.5, (1000, 600), RIGHT, 400)
    assert stroke_of(first, second, resting=[piece((2000, 200), "cue")]).tracks == [first, second]


def test_a_break_whose_cue_ball_made_no_blob_hit_the_front_of_the_rack():
    places = [(1905 + row * 1.74 * R, 635 + (2 * n - row) * 1.005 * R) for row in range(4) for n in range(row + 1)]
    pack = [
        slowing(str(number), 1.2 - 0.001 * number, place, unit(np.subtract(place, (1800, 635))), 330)
        for number, place in enumerate(places, 1)
    ]
    cue = track("cue", (1, 400, 300), (1.25, 2060, 500))
    stroke = stroke_of(replace(cue, quality=cue.quality * 0), *pack)
    assert (stroke.contact_seen, findings_of(stroke, []).likeliest()[0].balls) == (False, ("cue", "1"))


def test_a_hidden_stroke_is_timed_by_a_ball_that_was_glimpsed_on_its_way():
    cue = replace(slowing("cue", 5, (1200, 300), -RIGHT, 400), covered_s=4.0)
    gone = replace(track("4", (3.8, 1000, 500), (5.1, 200, 1100)), after=None, covered_s=4.0, vacated=True)
    gone = gone.part((gone.t < 3.81) | ((gone.t > 4.99) & (gone.t < 5.09)))
    assert stroke_of(gone, cue).start == 3.8
