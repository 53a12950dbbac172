"""Where the draws come from. Only `Random.random` is used: Python keeps its sequence the same in every version."""

from random import Random
from typing import Protocol

from referee.break_and_run.cards import ActionCard, Deck


class Pile(Protocol):
    left: int

    def draw(self) -> ActionCard: ...

    def shuffle(self) -> None: ...


class ShuffledPile:
    """The real deck: a drawn card stays out until the next shuffle."""

    def __init__(self, deck: Deck, seed: int) -> None:
        self._cards = deck.cards()
        self._random = Random(seed).random
        self.left = len(self._cards)

    def draw(self) -> ActionCard:
        if not self.left:
            self.shuffle()
        cards, pick = self._cards, int(self._random() * self.left)
        self.left -= 1
        cards[pick], cards[self.left] = cards[self.left], cards[pick]
        return cards[self.left]

    def shuffle(self) -> None:
        self.left = len(self._cards)


class IndependentPile(ShuffledPile):
    """Each card goes straight back, as the exact odds assume."""

    def draw(self) -> ActionCard:
        return self._cards[int(self._random() * self.left)]
