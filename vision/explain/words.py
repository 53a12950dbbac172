"""Balls as players speak of them."""


def bare_name(name: str) -> str:
    return name.split("#")[0]


def spoken(name: str) -> str:
    bare = bare_name(name)
    special = {"cue": "the cue ball", "unknown": "a ball"}
    return special.get(bare) or f"{'a' if '#' in name else 'the'} {bare}"
