"""One legal pot, stored in every way that cameras and editors store it, and damaged as files get damaged."""

from functools import cache

import av
import cv2
import numpy as np
import pytest

from models.scene.film import pictures
from models.scene.play.layouts import at
from service.cli import run
from tests.filming import analysed, bare_table, events, first_contact, mid_rack, play, potted, rulable
from tests.tiny_videos import write_video

LEAD_IN_S = 0.8
LENGTH_S = 3.8
QUICK = {"preset": "ultrafast", "crf": "20"}


@cache
def scene():
    match = mid_rack()
    play(match, "pot")
    return match.script


def shown(times):
    """The pictures at some times from the clip's start."""
    start = scene().shots[0].start - LEAD_IN_S
    return [picture.copy() for picture in pictures(scene(), [start + t for t in times])]


@cache
def frames():
    return shown(np.arange(0, LENGTH_S, 1 / 30))


def time_of(kind):
    shot = scene().shots[0]
    return next(event.t for event in shot.events if event.type == kind) - shot.start + LEAD_IN_S


def written(path, shown=None, **form):
    return write_video(path, shown or frames(), **{"options": QUICK} | form)


def only_stroke(video):
    [shot] = rulable(analysed(video, video.parent))
    return shot


def is_the_pot(shot):
    contact, ruling = first_contact(shot), shot["ruling"]
    hit = sorted(contact["balls"]) if contact else None
    return (hit, potted(shot), ruling["foul"], ruling["next_player"]) == (["1", "cue"], ["1"], False, "Ana")


def assert_the_same_ruling(video, within_s=1 / 30):
    shot = only_stroke(video)
    assert is_the_pot(shot)
    assert not shot["review"]
    assert first_contact(shot)["t"] == pytest.approx(time_of("ball"), abs=within_s)
    return shot


def resized(width, height):
    def prepare(stream):
        stream.width, stream.height = width, height

    return prepare


FORMS = {
    "Søren's café final.mov": {},
    "late-start.mkv": {"stamps": range(9000, 9000 + round(LENGTH_S * 30))},
    "mpeg4.avi": {"codec": "mpeg4", "options": {"b": "2M"}},
    "plain.ts": {},
    "vp9.webm": {"codec": "libvpx-vp9", "options": {"deadline": "realtime", "cpu-used": "8", "b": "1M"}},
    "hevc.mp4": {"codec": "libx265", "options": QUICK | {"x265-params": "log-level=none:pools=none"}},
    "ten-bit.mp4": {"pix_fmt": "yuv420p10le"},
    "odd-size.mp4": {"pix_fmt": "yuv444p", "prepare": resized(683, 385)},
    "4k.mp4": {"prepare": resized(3840, 2160)},
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_file(tmp_path, name):
    assert_the_same_ruling(written(tmp_path / name, **FORMS[name]))


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_rotation_tag(tmp_path, degrees):
    stored = [np.rot90(frame, -degrees // 90) for frame in frames()]
    video = written(tmp_path / "v.mp4", stored, prepare=lambda stream: stream.set_display_rotation(degrees))
    [pot] = events(assert_the_same_ruling(video), "pocket")
    assert pot["px"][0] > 550 and pot["px"][1] < 90  # top right, as displayed


def test_portrait(tmp_path):
    assert_the_same_ruling(written(tmp_path / "v.mp4", [np.rot90(frame) for frame in frames()]))


def test_interlaced(tmp_path):
    woven = shown(np.arange(0, LENGTH_S, 1 / 30) + 1 / 60)
    for frame, earlier in zip(woven, frames(), strict=True):
        frame[::2] = earlier[::2]
    assert_the_same_ruling(
        written(tmp_path / "v.ts", woven, options=QUICK | {"flags": "+ildct", "x264-params": "tff=1"})
    )


def test_a_rate_that_falls_to_10_and_comes_back(tmp_path):
    kept = [n for n in range(len(frames())) if n % 3 == 0 or abs(n / 30 - time_of("ball")) > 0.5]
    assert_the_same_ruling(written(tmp_path / "v.mkv", [frames()[n] for n in kept], stamps=kept), within_s=0.05)


def test_25_frames_a_second_stored_as_30(tmp_path):
    times = [n * 25 // 30 / 25 for n in range(len(frames()))]
    assert_the_same_ruling(written(tmp_path / "v.mp4", shown(times)), within_s=0.05)


def test_a_truncated_file_is_ruled_on_with_a_warning(tmp_path):
    video = written(tmp_path / "v.mp4", frames() + frames()[-1:] * 90, muxing={"movflags": "faststart"})
    with av.open(str(video)) as container:
        end = [packet.pos for packet in container.demux()][len(frames())]
    video.write_bytes(video.read_bytes()[: end + 5])
    record = analysed(video, tmp_path)
    assert [is_the_pot(shot) for shot in rulable(record)] == [True]
    assert "cut short" in " ".join(record["warnings"])


@pytest.mark.parametrize("content", ["empty", "text", "no table"])
def test_a_file_with_nothing_to_rule_on_gets_one_sentence(tmp_path, capsys, content):
    video, out = tmp_path / "v.mp4", tmp_path / "out.json"
    if content == "no table":
        written(video, [np.tile(frames()[0][:20, :20], (18, 32, 1))] * 10)
    else:
        video.write_text("Ana beat Bo 5-3.\n" * (content == "text"))
    assert run(["analyze", str(video), "--json", str(out)]) == 2
    assert len(capsys.readouterr().err.strip().splitlines()) == 1
    assert not out.exists()


def test_a_starved_bitrate_is_right_or_reviewed(tmp_path):
    shot = only_stroke(
        written(tmp_path / "v.mp4", options={"preset": "veryfast", "crf": "40", "x264-params": "cpu-independent=1"})
    )
    assert is_the_pot(shot) or shot["review"]
    assert not shot["ruling"]["foul"]


@pytest.mark.parametrize("lost", ["ball", "pocket"])
def test_packets_lost_at_an_event_give_no_confident_call(tmp_path, lost):
    whole, video = written(tmp_path / "whole.ts", options=QUICK | {"g": "15"}), tmp_path / "v.ts"
    with av.open(str(whole)) as source, av.open(str(video), "w") as damaged:
        stream = damaged.add_stream_from_template(source.streams.video[0])
        for number, packet in enumerate(source.demux()):
            if packet.size and not -0.15 < number / 30 - time_of(lost) < 0.45:
                packet.stream = stream
                damaged.mux(packet)
    shot = only_stroke(video)
    assert shot["review"]
    assert not shot["ruling"]["foul"]


@pytest.mark.parametrize("lost", ["early", "as it stops"])
def test_a_stroke_soon_after_one_with_lost_frames_is_its_own(tmp_path, lost):
    match = mid_rack()
    play(match, "pot", "pot")
    first, second = (shot for shot in match.script.shots if shot.kind == "stroke")
    assert second.start - first.end < 3.5
    start, gap_t = first.start - LEAD_IN_S, first.start + 0.6 if lost == "early" else first.end - 0.5
    kept = [n for n in range(round(30 * (second.end + 1 - start))) if not 0 < start + n / 30 - gap_t < 0.3]
    shown = [picture.copy() for picture in pictures(match.script, [start + n / 30 for n in kept])]
    shots = rulable(analysed(written(tmp_path / "v.mkv", shown, stamps=kept), tmp_path))
    assert [potted(shot) for shot in shots] == [
        [e.thing for e in s.events if e.type == "pocket"] for s in (first, second)
    ]


def test_a_clip_that_starts_after_the_contact_is_reviewed(tmp_path):
    shot = only_stroke(written(tmp_path / "v.mp4", frames()[round(time_of("ball") * 30) + 2 :]))
    assert (shot["start"], shot["review"], shot["ruling"]["foul"]) == (0, True, False)


def test_a_clip_that_starts_before_the_contact_is_right(tmp_path):
    shot = only_stroke(written(tmp_path / "v.mp4", frames()[round(LEAD_IN_S * 30) + 2 :]))
    assert shot["start"] == 0
    assert is_the_pot(shot)


def test_a_clip_that_ends_mid_shot_is_reviewed(tmp_path):
    shot = only_stroke(written(tmp_path / "v.mp4", frames()[: round(time_of("ball") * 30) + 5]))
    assert (shot["review"], shot["ruling"]["foul"], potted(shot)) == (True, False, [])


def test_painted_discs_and_a_spot_sticker_are_no_balls(tmp_path):
    painted = [frame.copy() for frame in frames()]
    for number, frame in enumerate(painted):
        cv2.circle(frame, (420, 250), 4, (20, 20, 20), -1, cv2.LINE_AA)
        for x in (150, 210):  # an aiming aid, which jumps as the cue moves
            cv2.circle(frame, (x + 12 * min(number // 6, 3), 120), 8, (10, 10, 200), -1, cv2.LINE_AA)
    video = written(tmp_path / "v.mp4", painted)
    assert len(assert_the_same_ruling(video)["before"]) == len(scene().shots[0].before)


@pytest.mark.parametrize("level", [15, 245])
def test_black_or_white_discs_are_no_balls(tmp_path, level):
    painted = [frame.copy() for frame in frames()]
    for number, frame in enumerate(painted):
        for x in (150, 210):
            cv2.circle(frame, (x + 12 * min(number // 6, 3), 120), 8, (level,) * 3, -1, cv2.LINE_AA)
    shot = only_stroke(written(tmp_path / "v.mp4", painted))
    assert is_the_pot(shot)
    assert len(shot["before"]) == len(scene().shots[0].before)


@pytest.mark.parametrize("cut_to", ["another camera", "a later layout"])
def test_a_pot_before_a_cut_stands(tmp_path, cut_to):
    later = bare_table()
    later.script.lay_out({"cue": at(later.table, 0.3, 0.8), "1": at(later.table, 0.55, 0.75)})
    picture = next(pictures(later.script, [later.script.now])).copy()
    after = picture if cut_to == "a later layout" else cv2.resize(picture[:90, :160], (640, 360))
    video = written(tmp_path / "v.mp4", frames()[: round(30 * time_of("pocket")) + 12] + [after] * 30)
    [shot] = analysed(video, tmp_path)["shots"]
    assert is_the_pot(shot)
    assert len(shot["after"]) == len(shot["before"]) - 1
