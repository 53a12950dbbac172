"""Gives every ball on the table a name that no other has, and keeps it from look to look."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self

from models.looks import LOOKS
from models.naming import BallNamer, NameOdds, Palette
from referee.shots import Rival, bare_name
from referee.wording import ball_label
from vision.observe.pieces import Piece
from vision.tracks.exits import PLAIN_EXIT_COST
from vision.tracks.following import TrackSet
from vision.tracks.motion import runs_free
from vision.tracks.striker import ball_struck
from vision.tracks.track import Track

VAGUE = {"solid", "stripe", "unknown"}
REPEATING = {"snooker": {"red"}, "english": {"red", "yellow"}}
NAME_DOUBT = 0.2  # another name this likely is a rival, for any ball
FAINTEST_DOUBT = 0.02  # and this likely, for a ball that was hit first or potted
WORTH_TELLING = 0.01  # of a ball's other names
SURE_NAME = 0.97  # to be kept for a potted ball: a wrong one would stay wrong for the rest of the rack
MOST_NAME_RIVALS = 6
STRUCK = 6.0  # log odds that a ball is the cue ball, for having been struck; it keeps them among its looks
CUE_ODDS = 0.003  # a ball that sets off by itself is the cue ball, if it looks at all like one


@dataclass(frozen=True)
class TableNames:
    """What is known of one table's names. Its methods return what is known afterwards."""

    ball_set: str
    highest: int | None = None  # no ball in the set has a higher number
    palette: Palette | None = None
    potted: tuple[Piece, ...] = ()  # they keep their names from the others, until a ball comes back
    odds: Mapping[str, NameOdds] = field(default_factory=dict)  # behind each name, when it was last given

    @property
    def namer(self) -> BallNamer:
        return BallNamer(self.ball_set, self.palette, self.highest, by_order=False)

    @property
    def _cue_look(self) -> str:
        return "white" if self.ball_set == "pool" else "plain cue"

    def confidence(self, name: str) -> float | None:
        return round(self.odds[name].confidence, 2) if name in self.odds else None

    def named(self, pieces: Sequence[Piece]) -> tuple[list[Piece], Self]:
        """The same pieces, with the balls among them named together."""
        balls = {piece: piece.appearance for piece in (*pieces, *self.potted) if piece.appearance}
        odds = self.namer.name(list(balls.values()))
        names = self._numbered([each.name for each in odds], [ball.name for ball in balls])
        renamed = {ball: replace(ball, name=name) for ball, name in zip(balls, names, strict=True)}
        known = replace(
            self,
            potted=tuple(renamed[ball] for ball in self.potted),
            odds={**self.odds, **dict(zip(names, odds, strict=True))},
        )
        return [renamed.get(piece, piece) for piece in pieces], known

    def named_tracks(self, scene: TrackSet) -> tuple[TrackSet, Self]:
        """Name the resting and the moving balls together, on the evidence from before and after."""
        known = replace(self, potted=()) if self._has_newcomer(scene) else self
        balls: dict[Piece | Track, Piece] = {piece: piece for piece in scene.resting}
        balls |= {track: ball for track in scene.tracks if (ball := _ball_of(track))}
        # A ball put back after a pot is there twice, so newcomers are named apart from the balls that left.
        for together in _groups(scene):
            pieces, known = known.named([balls[key] for key in together])
            balls |= zip(together, pieces, strict=True)
        balls = self._with_cue_recognised(scene, balls)
        tracks = [_named(track, balls.get(track), index) for index, track in enumerate(scene.tracks)]
        nudges = [replace(nudge, piece=balls[nudge.piece]) for nudge in scene.nudges]
        return replace(scene, resting=[balls[piece] for piece in scene.resting], tracks=tracks, nudges=nudges), known

    def after_stroke(self, scene: TrackSet, pieces: Sequence[Piece]) -> Self:
        """With the colours of these pieces learnt, and the potted balls remembered."""
        sure = {p.appearance: self.odds[p.name] for p in pieces if p.trusted and p.appearance and p.name in self.odds}
        namer = self.namer
        namer.learn(list(sure), list(sure.values()))
        return replace(self, palette=namer.palette, potted=self.potted + self._surely_potted(scene))

    def corrected(self, pieces: Sequence[Piece], ball: Piece, name: str) -> tuple[list[Piece], Self]:
        """A person says that this one of the pieces has this name."""
        namer = self.namer
        told = replace(ball, appearance=ball.appearance and namer.correct(ball.appearance, name))
        return replace(self, palette=namer.palette, potted=()).named([told if p is ball else p for p in pieces])

    def _surely_potted(self, scene: TrackSet) -> tuple[Piece, ...]:
        dropped = [track for track in scene.tracks if track.exit and track.exit.cost < PLAIN_EXIT_COST]
        gone = [track.before for track in dropped if all(odds < WORTH_TELLING for _, odds in track.others)]
        numbered = [ball for ball in gone if ball and ball.name.isdigit()]
        return tuple(ball for ball in numbered if (self.confidence(ball.name) or 0.0) > SURE_NAME)

    def others(self, name: str) -> dict[str, float]:
        """The other names that this ball may have, and the chance of each."""
        odds = self.odds[name].odds if name in self.odds else {}
        return {other: round(p, 3) for other, p in odds.items() if p > WORTH_TELLING and other != bare_name(name)}

    def rivals(self, names: list[str], in_play: Collection[str]) -> list[Rival]:
        """The likeliest swaps among these balls' names. Those `in_play` were hit first or potted."""
        swaps: dict[frozenset[str], Rival] = {}
        for name in names:
            least = FAINTEST_DOUBT if name in in_play else 1.0 if bare_name(name) in VAGUE else NAME_DOUBT
            for other, chance in self.others(name).items():
                if chance > least and "cue" not in (name, other):
                    twin = f"{other}#99" if self._repeats(other) else other
                    renames = {name: twin} | ({twin: name} if twin in names else {})
                    reason = f"what was taken for {ball_label(name)} may be {ball_label(twin)}"
                    rival = Rival(weight=chance, reason=reason, renames=renames, question=f"name:{name}")
                    swaps[frozenset((name, twin))] = rival
        return sorted(swaps.values(), key=lambda rival: -rival.weight)[:MOST_NAME_RIVALS]

    def _repeats(self, name: str) -> bool:
        return name in VAGUE or name in REPEATING.get(self.ball_set, ())

    def _numbered(self, bare: list[str], earlier: list[str]) -> list[str]:
        """Names that can repeat get a number, which a ball keeps for as long as it keeps the name."""
        uses = Counter(earlier)
        kept = [old if bare_name(old) == new and uses[old] == 1 else "" for old, new in zip(earlier, bare, strict=True)]
        names: list[str] = []
        for old, new in zip(kept, bare, strict=True):
            choices = (f"{new}#{number}" for number in count(1))
            fresh = next(name for name in choices if name not in kept + names) if self._repeats(new) else new
            names.append(old or fresh)
        return names

    def _has_newcomer(self, scene: TrackSet) -> bool:
        arrivals = scene.resting + [track.after for track in scene.tracks if track.after and not track.before]
        return any(piece.trusted and not piece.name and self._cue_odds(piece) < 0.5 for piece in arrivals)

    def _cue_odds(self, piece: Piece) -> float:
        """On its looks alone."""
        return float(piece.appearance.odds[LOOKS.index(self._cue_look)]) if piece.appearance else 0.0

    def _with_cue_recognised(self, scene: TrackSet, balls: dict[Piece | Track, Piece]) -> dict[Piece | Track, Piece]:
        """A stripe showing only its white looks like the cue ball, but players don't strike it."""
        tracks = [track for track in scene.tracks if track in balls]
        named = next((track for track in tracks if balls[track].name == "cue"), None)
        struck = ball_struck(tracks, named, scene.bed.radius_mm, scene.step_s)
        if not struck or struck is named or self._cue_odds(balls[struck]) <= CUE_ODDS:
            return balls
        swapped = {key: replace(ball, name=balls[struck].name) for key, ball in balls.items() if ball.name == "cue"}
        looks = balls[struck].appearance
        cue = replace(balls[struck], name="cue", appearance=looks and looks.leaning_to(self._cue_look, STRUCK))
        return balls | swapped | {struck: cue}


def _ball_of(track: Track) -> Piece | None:
    """The ball where it was last detected, with its looks from both ends of the track."""
    before, after = track.before, track.after
    if before and after and before.appearance and after.appearance:
        appearance = before.appearance + after.appearance
        return replace(after, appearance=appearance, name=before.name, trusted=before.trusted or after.trusted)
    return after or before


def _groups(scene: TrackSet) -> list[list[Piece | Track]]:
    """The balls on the table now; and, if some have left, those that were on it before."""
    now = [track for track in scene.tracks if track.after]
    if all(track.after or not track.before for track in scene.tracks):
        return [[*scene.resting, *now]]
    earlier = [t for t in scene.tracks if t.before or (t.after and runs_free(t, scene.bed.radius_mm))]
    return [[*scene.resting, *now], [*scene.resting, *earlier]]


def _named(track: Track, ball: Piece | None, index: int) -> Track:
    if ball is None:
        return replace(track, name=f"unknown#{100 + index}")
    return replace(track, name=ball.name, after=ball) if track.after else replace(track, name=ball.name, before=ball)
