"""What is learnt of a table from made-up play."""

from dataclasses import replace

import numpy as np
import pytest

from tests.vision.explain.made_up import BED, OVERHEAD, R, slowing, stroke_of, track
from vision.explain.learning import lessons_of
from vision.explain.report import findings_of
from vision.lessons import KEPT, NO_LESSONS, Lessons, view_of
from vision.settings import TableProfile

ROUGH = OVERHEAD.changed(errors_mm=(8.0,) * 4)


def banked(x, nose_mm):
    """The 3 is sent square into the right cushion, whose nose lies this far inside the calibrated line."""
    cue = track("cue", (1, x, 1000), (1.5, x, 500 + 2 * R), (2, x, 500 + 2 * R))
    return stroke_of(cue, track("3", (1.5, x, 500), (2.11, x, R + nose_mm), (3, x, 400)))


def test_a_cushion_is_put_where_the_balls_turn():
    lessons = sum((lessons_of(banked(x, 7)) for x in (300, 600, 900, 1600, 1900, 2200)), NO_LESSONS)
    bed = lessons.model_copy(update={"view": view_of(ROUGH)}).bed(ROUGH)
    assert bed.inside_by(np.array([1000.0, 7.0]))[2] == pytest.approx(0, abs=bed.errors_mm[2])
    assert bed.errors_mm[2] < 4
    assert bed.errors_mm[3] == 8


def test_cushion_lines_are_forgotten_when_the_camera_moves_and_the_cloth_is_not():
    lessons = Lessons(view=view_of(ROUGH), turns=[(2, 0.5, 7.0)] * 9, slowings_mm_s2=[100.0] * 9)
    moved = lessons + Lessons(view=view_of(ROUGH.turned()))
    assert lessons.bed(ROUGH.turned()).offsets_mm == BED.offsets_mm
    assert (moved.turns, moved.slowings_mm_s2) == ((), lessons.slowings_mm_s2)


def test_the_cloth_is_timed_by_rolling_balls():
    cue = track("cue", (1, 200, 600), (1.5, 600 - 2 * R, 600), (2, 600 - 2 * R, 600))
    lesson = lessons_of(stroke_of(cue, slowing("3", 1.5, (600, 600), np.array([1, 0]), 500)))
    lessons = sum([lesson] * 2 * KEPT, NO_LESSONS)
    assert lessons.bed(OVERHEAD).slowing_mm_s2 == pytest.approx((100, 144), rel=0.03)  # it slows by 120
    assert len(lessons.slowings_mm_s2) == KEPT


def test_a_pocket_that_turns_balls_away_is_tight():
    arrivals = [(False, 2.2, False), (False, 2.3, False), (False, 2.5, False), (False, 1.9, True)]
    bed, ball = Lessons(arrivals=arrivals).bed(OVERHEAD), np.array([[2.4 * R, R]])
    assert [each.in_a_mouth(ball, np.array([2]))[0] for each in (BED, bed)] == [True, False]
    assert bed == replace(BED, mouths_radii=(bed.mouths_radii[0], BED.mouths_radii[1]))


def test_lessons_are_kept_in_the_profile_and_an_older_profile_has_none():
    profile = TableProfile(calibration=OVERHEAD, lessons=lessons_of(banked(600, 7)))
    assert profile.lessons.turns
    assert TableProfile.model_validate_json(profile.model_dump_json()).lessons == profile.lessons
    assert TableProfile.model_validate_json('{"format": 1}').lessons == NO_LESSONS


def test_a_rail_that_was_taken_for_the_bed_is_found_out_by_the_balls_that_turn_short_of_it():
    lessons = sum((lessons_of(banked(x, 110)) for x in (300, 900, 1600, 2200)), NO_LESSONS)
    bed = lessons.bed(OVERHEAD)
    assert bed.inside_by(np.array([1000.0, 110.0]))[2] == pytest.approx(0, abs=5)


def test_until_then_such_a_turn_may_be_a_cushion_and_is_no_certain_foul():
    [(_, answers)] = [each for each in findings_of(banked(600, 110), []).questions if each[0] == "rail"]
    assert [answer.chance for answer in answers] == [0.5, 0.5]
