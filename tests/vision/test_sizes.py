"""What is a ball in a still picture, going by its size beside the others."""

from models.detector import Detection
from vision.stills.sizes import of_one_size

BALLS = [Detection(100 + 90 * index, 150 + 20 * index, 6 + 0.2 * index, 0.99) for index in range(6)]


def test_a_bald_head_over_the_table_is_no_ball_and_costs_none():
    assert of_one_size([*BALLS, Detection(400, 260, 22, 0.97)], 800) == BALLS


def test_two_balls_outweigh_many_spots():
    balls = [Detection(200, 200, 22, 0.99), Detection(500, 180, 21, 0.99)]
    assert of_one_size([*BALLS, *balls], 800) == balls
