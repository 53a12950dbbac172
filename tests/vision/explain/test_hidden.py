"""Balls that a player hides, and blobs that are of something else."""

from dataclasses import replace

import numpy as np
import pytest

from tests.vision.explain.made_up import BED, OVERHEAD, STEP, R, covering, moment, piece, slowing, stroke_of, track
from vision.explain.loop import KnownTable, Waiting, advance
from vision.observe.episode import Episode
from vision.tracks.chains import Chain, Departure
from vision.tracks.endings import ended, split_at_a_pocket
from vision.tracks.exits import Exit
from vision.tracks.linking import link
from vision.tracks.names import TableNames
from vision.tracks.onsets import PlaceHistory
from vision.tracks.starts import tracks_of
from vision.tracks.striker import ball_struck
from vision.tracks.track import Track
from vision.tracks.tracklets import Tracklet, joined

PLAYER = np.array([[1200.0, 300.0]])


def episode():
    return Episode(OVERHEAD, [], [], [moment(0), moment(20)], [], PLAYER, PLAYER, 0.0)


def tracklet(start, end, origin, goal, quality=0.9):
    t = np.arange(start, end, STEP)
    return Tracklet(t, np.linspace(origin, goal, len(t)), np.full(len(t), quality), np.zeros((len(t), 3)), None)


def hidden_since(t, mm, may_stay):
    return Departure(replace(piece(mm), intact_t=t), PlaceHistory(np.zeros(1), np.zeros((1, 6)), t, 0.0), 5.0, may_stay)


@pytest.mark.parametrize(("quality", "stays"), [(0.4, True), (0.9, False)])
def test_a_hidden_ball_stays_unless_it_is_plainly_seen_rolling(quality, stays):
    chain = Chain(hidden_since(1.0, PLAYER[0], True), tracklet(4, 5, (1300, 300), (1900, 500), quality))
    (track,) = tracks_of(chain, episode(), STEP)
    assert track.may_stay == stays


@pytest.mark.parametrize(("y", "followed"), [(-120, False), (120, True)])
def test_a_glint_beyond_the_rail_is_not_where_a_hidden_ball_went(y, followed):
    chain = link([hidden_since(1.0, PLAYER[0], False)], [tracklet(5, 6, (900, y), (500, y))], BED, (0, 20), STEP)[0]
    assert bool(len(chain.blobs.t)) == followed


def test_a_ball_seen_standing_in_its_place_again_sets_off_only_later():
    standing, rolling = tracklet(3, 5, (1225, 320), (1225, 320)), tracklet(5, 6, (1260, 320), (2000, 600))
    (track,) = tracks_of(Chain(hidden_since(1.0, PLAYER[0], False), joined([standing, rolling])), episode(), STEP)
    assert track.start == pytest.approx(5, abs=0.1)
    assert track.covered_s < 0.2


@pytest.mark.parametrize(("speed", "jumps"), [(100, False), (2000, True)])
def test_only_a_fast_ball_leaves_the_table(speed, jumps):
    ball = replace(track("cue", (1, 700, 40 + speed / 2), (1.5, 700, 40), (1.56, 700, -90)), after=None)
    ball = ended(ball.part(ball.t < 1.58), episode(), STEP)
    assert (ball.exit is not None and ball.exit.pocket is None) == jumps


@pytest.mark.parametrize("vacated", [True, False])
def test_a_cue_ball_that_rolls_out_from_under_a_player_was_struck_if_another_ball_has_gone(vacated):
    cue = replace(slowing("cue", 5, (1200, 300), np.array([-1, 0]), 400), covered_s=4.0)
    place = np.array([[1000.0, 500.0]])
    gone = replace(track("4", (1, 1000, 500), (2, 1000, 500)), after=None, covered_s=4.0, vacated=vacated)
    gone = replace(gone, t=np.array([1.0]), mm=place, quality=np.zeros(1))
    stroke = stroke_of(gone, cue)
    assert (stroke and (stroke.start, stroke.contact_seen)) == ((5, False) if vacated else None)


def test_a_cue_ball_drawn_straight_back_is_still_the_cue_ball():
    cue = slowing("", 1, (1000, 600), np.array([-1, 0]), 400)
    ball = slowing("", 1, (1000 + 3 * R, 600), np.array([1, 0]), 500)
    assert ball_struck([ball, cue], cue, R, STEP) is cue


@pytest.mark.parametrize(("clean", "is_stroke"), [(1, False), (8, True)])
def test_a_cue_ball_snatched_up_near_a_pocket_is_no_scratch(clean, is_stroke):
    cue = replace(track("cue", (1, 2000, 500), (1.3, 2500, 40)), after=None, exit=Exit(4, 0.5, 0.0))
    cue = replace(cue.part(slice(10)), quality=np.where(np.arange(10) >= 10 - clean, 0.9, 0.1))
    assert (stroke_of(cue) is not None) == is_stroke


@pytest.mark.parametrize(("mm", "kept"), [(PLAYER[0], True), ((400, 900), False)])
def test_a_ball_that_a_look_found_at_rest_is_still_there_while_a_player_hides_it(mm, kept):
    stopped = piece(mm)
    waiting = Waiting(found=(stopped,), stroke_since=19.0)
    _, table = advance(KnownTable(TableNames("pool"), waiting=waiting), episode())
    assert [ball.mm.tolist() for ball in table.pieces] == [stopped.mm.tolist()] * kept


def test_a_ball_that_was_struck_and_is_next_seen_on_its_own_spot_was_put_back_only_if_an_arm_came_there():
    spot = np.array([1000.0, 600.0])
    t, quality = np.array([1.0, 6.0, 6.1]), np.array([0.0, 1.0, 1.0])
    ball = Track(piece(spot), piece(spot + 2), t, np.tile(spot, (3, 1)), quality)
    reaching = replace(episode(), moments=[moment(0), covering(5.5, (spot, (1000, 1270))), moment(20)])
    gone, put_back = split_at_a_pocket(ball, reaching, was_vacant=True)
    assert (gone.after, put_back.before, put_back.start) == (None, None, 6.0)
    assert split_at_a_pocket(ball, episode(), was_vacant=True) == [ball]
    assert split_at_a_pocket(ball, reaching, was_vacant=False) == [ball]


@pytest.mark.parametrize(("end", "dropped"), [((27, 45), True), ((300, 200), False)])
def test_a_blob_that_no_look_finds_is_a_ball_in_the_open_but_a_smear_in_a_pocket(end, dropped):
    ball = ended(replace(track("5", (18, 900, 400), (19, *end), (19.7, *end)), after=None), episode(), STEP)
    assert (ball.after is None, ball.exit is not None) == (dropped, dropped)


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_ball_that_turns_up_during_a_stroke_is_part_of_it_unless_a_hand_put_it_there(by_hand):
    cue = slowing("cue", 1, (500, 600), np.array([1, 0]), 500)
    unseen = replace(track("4", (2, 2000, 300), (2.5, 2020, 300)), before=None)
    moments = [moment(0), covering(1.8, *[((2000, 300), (2000, 0))][:by_hand]), moment(20)]
    assert (unseen in stroke_of(cue, unseen, moments=moments).tracks) != by_hand


def test_a_rack_that_is_slid_up_the_table_is_no_stroke_though_the_hand_hides_where_it_was():
    places = [np.array([1905 + 1.75 * R * row, 635 + R * (2 * n - row)]) for row in range(5) for n in range(row + 1)]
    slid = [track(str(n), (1, *(mm + np.array([160, 0]))), (2, *mm)) for n, mm in enumerate(places)]
    presumed = [replace(piece((2300, y)), intact_t=1.0) for y in (500, 635, 770)]
    assert stroke_of(*slid, resting=presumed) is None
