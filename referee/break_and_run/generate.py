"""The seeded skill model behind the shipped cards and deck."""

from math import exp
from random import Random
from statistics import NormalDist

from referee.break_and_run.cards import COUNTS, Break, Deck, PlayerCard, break_column, run_row

SEED = 8
PLAYERS = 216

# Of a hundred failed visits, most pot a few balls, one in seven nearly clears the table, and one in eight fouls.
DECK_MIX = {
    **{"0": 14, "-1": 14, "-2": 13, "-3": 12, "-4": 9, "-5": 7, "-6": 5},
    **{"/2": 7, "/3": 4, "/4": 3, "scratch": 7, "foul": 5},
}

GIVEN_NAMES = """Ada Alba Amir Anouk Arlo Asha Bao Bram Cato Celia Dara Davi Edda Elio Enzo Esme Farid Freya Gil Greta
    Hana Hugo Idris Ines Ivo Jia Jonas Kaia Kenji Lena Lior Luca Mara Mateo Milo Nadia Nico Noor Odile Omar Petra Quinn
    Rafa Rhea Ronan Sana Soren Talia Teo Uma Vera Wren Yara Zeno"""
SURNAME_STARTS = "Ash Bel Brin Cal Dov Eld Fen Gal Hol Isk Jor Kel Lun Mar Nev Orr Pell Quar Ros Sev Tal Ul Vey Zan"
SURNAME_ENDS = "abrook adorne avane emoor enwick erlund esko ibray idane imoto iquez olane orvic owick umont yssen"


def skill_card(name: str, lag: int, potting: float, power: float, control: float) -> PlayerCard:
    """The traits are in standard deviations from the typical player."""
    breaks = {
        Break.EIGHT: 1.2 * exp(0.35 * power),
        Break.RUN: 17 * exp(0.3 * potting + 0.1 * power),
        Break.SCRATCH: 7 * exp(0.15 * power - 0.3 * control),
        Break.FOUL: 1.8 * exp(-0.3 * control),
        Break.DRY: 19 * exp(-0.3 * power),
        Break.ONE: 27.0,
        Break.TWO: 17 * exp(0.1 * power),
        Break.THREE: 7 * exp(0.25 * power),
        Break.FOUR: 3 * exp(0.4 * power),
    }
    # Each ball adds a risk of missing, and a crowded table adds more to a player with poor control.
    risks = [0.035 + 0.045 * (balls - 1) + 0.004 * exp(-0.25 * control) * (balls - 1) ** 2 for balls in COUNTS]
    runs = run_row([exp(-risk * exp(-0.28 * potting)) for risk in risks])
    return PlayerCard(name=name, lag=lag, breaks=break_column(breaks), runs=runs, origin="generated")


TYPICAL_CARD = skill_card("Typical player", lag=50, potting=0, power=0, control=0)


def generate_cards() -> list[PlayerCard]:
    random = Random(SEED).random
    normal = NormalDist().inv_cdf
    surnames = [start + end for start in SURNAME_STARTS.split() for end in SURNAME_ENDS.split()]
    given_names = GIVEN_NAMES.split()
    cards = []
    for index, surname in enumerate(sorted(surnames, key=lambda _: random())[:PLAYERS]):
        potting, power = normal(random()), normal(random())
        control = 0.6 * potting + 0.8 * normal(random())
        lag = min(95, max(10, round(50 + 8 * control + 12 * normal(random()))))
        cards.append(skill_card(f"{given_names[index % len(given_names)]} {surname}", lag, potting, power, control))
    return sorted(cards, key=lambda card: card.name)


def generate_deck() -> Deck:
    random = Random(SEED).random
    bottoms = [bottom for bottom, count in DECK_MIX.items() for _ in range(count)]
    return Deck(bottoms=tuple(sorted(bottoms, key=lambda _: random())))
