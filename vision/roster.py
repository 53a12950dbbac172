"""Gives every ball on the table a name that no other has, and keeps it from look to look."""

from collections import Counter
from itertools import count

from models.looks import BALL_SETS, LOOKS, POOL, paint_of
from models.naming import Appearance, BallNamer, Naming, Palette
from referee.shots import Rival, bare_name
from referee.wording import ball_label
from vision.explain.exits import PLAIN_EXIT_COST
from vision.explain.gait import runs_free
from vision.explain.roll import Roll
from vision.explain.story import Story
from vision.explain.striker import ball_struck
from vision.tracking.pieces import Piece

VAGUE = {"solid", "stripe", "unknown"}
REPEATING = {"snooker": {"red"}, "english": {"red", "yellow"}}
NAME_DOUBT = 0.2  # another name this likely is worth the referee's checking
FAINTEST_DOUBT = 0.02  # and this likely, for the lowest ball and the one hit first: players seldom aim wrongly
TWIN_DOUBT = 0.05  # in glare a solid looks like its stripe, and in shade any dark ball like the 8
OWN_LOOK = 0.5
SURE_NAME = 0.9
MOST_NAME_RIVALS = 6
CUE_ODDS = 0.003  # a ball that sets off by itself is the cue ball, if it looks at all like one


class Roster:
    def __init__(self, ball_set: str, palette: Palette | None, highest: int | None) -> None:
        self.namer = BallNamer(ball_set, palette, highest)
        self._cue_look = LOOKS.index("white" if ball_set == "pool" else "plain cue")
        self._repeating = VAGUE | REPEATING.get(ball_set, set())
        self._namings: dict[str, Naming] = {}
        self._appearances: dict[str, Appearance] = {}
        self._potted: list[Piece] = []  # they keep their names from the others, until a ball comes back

    def confidence(self, name: str) -> float | None:
        return round(self._namings[name].confidence, 2) if name in self._namings else None

    def name_pieces(self, pieces: list[Piece]) -> None:
        balls = [piece for piece in pieces if piece.appearance]
        balls += self._potted
        names = self._name([ball.appearance for ball in balls if ball.appearance], [ball.name for ball in balls])
        for ball, name in zip(balls, names, strict=True):
            ball.name = name

    def name_story(self, story: Story) -> None:
        """Name the resting and the moving balls together, on the evidence from before and after."""
        rolls = [roll for roll in story.rolls if roll.before or roll.after]
        arrivals = story.resting + [roll.after for roll in rolls if roll.after and not roll.before]
        if any(piece.trusted and not piece.name and self._cue_odds(piece) < 0.5 for piece in arrivals):
            self.forget_pots()
        for roll in rolls:
            if roll.before and roll.after and roll.before.appearance and roll.after.appearance:
                roll.after.appearance = roll.before.appearance + roll.after.appearance
                roll.after.name, roll.after.trusted = roll.before.name, roll.before.trusted or roll.after.trusted
        pieces = {roll: piece for roll in rolls if (piece := roll.after or roll.before)}
        # A ball put back after a pot is there twice, so newcomers are named apart from the balls that left.
        self.name_pieces(story.resting + [pieces[roll] for roll in rolls if roll.after])
        if any(not roll.after for roll in rolls):
            stayed = [roll for roll in rolls if roll.before or runs_free(roll, story.bed.radius_mm)]
            self.name_pieces(story.resting + [pieces[roll] for roll in stayed])
        self._recognise_cue(story, pieces)
        for index, roll in enumerate(story.rolls):
            roll.name = pieces[roll].name if roll in pieces else f"unknown#{100 + index}"

    def note_pots(self, story: Story) -> None:
        """Only the lowest ball is taken on trust: a wrong name kept here would stay wrong for the rest of the rack."""
        names = [piece.name for piece in story.resting] + [roll.name for roll in story.rolls]
        lowest = min((name for name in names if name.isdigit()), key=int, default="")
        for roll in story.rolls:
            plainly_gone = roll.exit and roll.exit.cost < PLAIN_EXIT_COST
            if roll.before and plainly_gone and roll.name == lowest and (self.confidence(lowest) or 0.0) > SURE_NAME:
                self._potted.append(roll.before)

    def forget_pots(self) -> None:
        self._potted = []

    def learn(self, pieces: list[Piece]) -> None:
        known = [(piece.appearance, self._namings.get(piece.name)) for piece in pieces if piece.trusted]
        pairs = [(appearance, naming) for appearance, naming in known if appearance and naming]
        self.namer.learn([appearance for appearance, _ in pairs], [naming for _, naming in pairs])

    def rivals(self, names: list[str], hit_first: str | None) -> list[Rival]:
        """The other names that these balls may well have."""
        doubts = {}
        lowest = min((name for name in names if name.isdigit()), key=int, default=None)
        for name in names:
            matters = name == hit_first or bare_name(name) not in VAGUE
            odds = self._namings[name].odds if name in self._namings and matters else {}
            if name == hit_first and lowest and name != lowest and self._may_be_swapped(name, lowest):
                odds = odds | {lowest: max(odds.get(lowest, 0.0), TWIN_DOUBT)}
            least = FAINTEST_DOUBT if name in (hit_first, lowest) else NAME_DOUBT
            for other, chance in odds.items():
                if other != bare_name(name) and chance > least and "cue" not in (name, other):
                    twin = f"{other}#99" if other in self._repeating else other
                    renames = {name: twin} | ({twin: name} if twin in names else {})
                    reason = f"what was taken for {ball_label(name)} may be {ball_label(twin)}"
                    doubts[frozenset((name, twin))] = Rival(weight=round(chance, 2), reason=reason, renames=renames)
        return sorted(doubts.values(), key=lambda rival: -rival.weight)[:MOST_NAME_RIVALS]

    def _name(self, appearances: list[Appearance], earlier: list[str]) -> list[str]:
        namings = self.namer.name(appearances) if appearances else []
        uses = Counter(earlier)
        kept = [
            old if bare_name(old) == new.name and uses[old] == 1 else ""
            for old, new in zip(earlier, namings, strict=True)
        ]
        names: list[str] = []
        for old, naming in zip(kept, namings, strict=True):
            numbered = (f"{naming.name}#{number}" for number in count(1))
            fresh = (
                next(name for name in numbered if name not in kept + names)
                if naming.name in self._repeating
                else naming.name
            )
            names.append(old or fresh)
        self._namings.update(zip(names, namings, strict=True))
        self._appearances.update(zip(names, appearances, strict=True))
        return names

    def _may_be_swapped(self, name: str, lowest: str) -> bool:
        """Whether the lowest ball has its name only by elimination, and this ball is one that it could pass for."""
        seen, other = self._appearances.get(lowest), self._appearances.get(name)
        if seen is None or other is None:
            return False
        own_looks = {LOOKS.index(scheme.looks[lowest]) for scheme in BALL_SETS["pool"].values()}
        alike = paint_of(name) == lowest or seen.odds[POOL].argmax() == other.odds[POOL].argmax()
        return bool(alike and seen.odds[list(own_looks)].sum() < OWN_LOOK)

    def _cue_odds(self, piece: Piece) -> float:
        """On its looks alone."""
        return float(piece.appearance.odds[self._cue_look]) if piece.appearance else 0.0

    def _recognise_cue(self, story: Story, pieces: dict[Roll, Piece]) -> None:
        """A stripe showing only its white looks like the cue ball, but players don't strike it."""
        named = next((roll for roll, piece in pieces.items() if piece.name == "cue"), None)
        struck = ball_struck(list(pieces), named, story.bed.radius_mm, story.step_s)
        if struck and struck is not named and self._cue_odds(pieces[struck]) > CUE_ODDS:
            for other in story.resting + list(pieces.values()):
                other.name = pieces[struck].name if other.name == "cue" else other.name
            pieces[struck].name = "cue"
