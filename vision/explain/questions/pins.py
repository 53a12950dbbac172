"""Which pins fell, and by which ball?"""

from referee.shots import OffTable, PinFall
from referee.wording import ball_label
from vision.arrays import distance
from vision.explain.pins import PATH_SLACK_MM, Felling
from vision.explain.questions.answers import Findings, Hypothesis, asked, stamp
from vision.table import Calibration

SLID_MM = 30.0  # a pin that is pushed further than this topples
UNSURE = 0.3  # the chance of each other answer that fits. It is a guess: no labelled footage has such a case


def pin_falls(felled: list[Felling], calibration: Calibration) -> Findings:
    return sum((_fall(felling, calibration) for felling in felled), Findings())


def _fall(felling: Felling, calibration: Calibration) -> Findings:
    after = felling.change.after
    pin = felling.change.before or after
    if pin is None:
        return Findings()
    label, striker, *others = ball_label(pin.name), *(track.name for track in felling.by)
    if felling.gap_mm > PATH_SLACK_MM:  # from overhead, a pin's foot is hard to place
        fall = PinFall.model_validate({"pin": pin.name, "by": striker, **stamp(calibration, felling.t, pin.mm, UNSURE)})
        fell = Hypothesis(UNSURE, f"{label} pin may have fallen", (fall,))
        return asked(f"pin:{pin.name}", Hypothesis(1 - UNSURE, ""), fell)
    sure = after is not None and (after.kind == "fallen_pin" or distance(after.mm, pin.mm) > SLID_MM)
    chance = 1.0 if sure and not others else 1 - UNSURE
    share = (1 - chance) / max(len(others) + (not sure), 1)
    fields = {"pin": pin.name, **stamp(calibration, felling.t, pin.mm, chance)}
    fall = PinFall.model_validate({"by": striker, **fields})
    answers = [Hypothesis(chance, "", (fall,))]
    for other in others:
        reason = f"{ball_label(other)} may have felled {label} pin"
        answers.append(Hypothesis(share, reason, (PinFall.model_validate({"by": other, **fields}),)))
    if after is None:
        answers.append(Hypothesis(share, f"{label} pin may be off the table", (fall, OffTable.model_validate(fields))))
    elif not sure:
        answers.append(Hypothesis(share, f"{label} pin may have slid and not fallen"))
    return asked(f"pin:{pin.name}", *answers)
