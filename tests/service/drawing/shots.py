"""A small ruled record with known places, for a picture of 960 by 540."""

from referee import build_record, read_item, read_setup, rule_shots

PLACES = {"cue": (200, 300), "5": (500, 300), "3": (300, 120), "9": (800, 440)}
CONTACT_PX, STOP_PX = (480, 300), (900, 300)


def wrong_ball_record(name="Ana", **changes):
    def layout(places):
        return [{"ball": ball, "px": px, "mm": [2 * px[0], 2 * px[1]], "radius_px": 10} for ball, px in places.items()]

    def path(*points):
        return [(t, x, y, 2 * x, 2 * y) for t, (x, y) in points]

    shot = {
        "start": 0.2,
        "end": 0.8,
        "table": {"length_mm": 1981, "width_mm": 1100, "ball_radius_mm": 20},
        "before": layout(PLACES),
        "after": layout(PLACES | {"cue": CONTACT_PX, "5": STOP_PX}),
        "paths": {"cue": path((0.2, PLACES["cue"]), (0.5, CONTACT_PX)), "5": path((0.5, PLACES["5"]), (0.8, STOP_PX))},
        "events": [
            {"t": 0.5, "type": "ball", "balls": ["cue", "5"], "px": CONTACT_PX},
            {"t": 0.8, "type": "cushion", "ball": "5", "px": STOP_PX},
        ],
    }
    setup = read_setup({"game": "9-ball", "players": [name, "Bo"]})
    return build_record(setup, rule_shots(setup, [read_item(shot | changes)]))
