"""Change a letter at a time, through a set of words."""

import random
import string

chance = random.Random(3)
WORDS = {"".join(chance.choices("abcdefgh", k=4)) for _ in range(1200)} | {"aaaa", "hhhh"}
start = "aaaa"


def moves(word):
    changed = {
        word[:i] + c + word[i + 1 :] for i in range(len(word)) for c in string.ascii_lowercase
    }
    return (changed & WORDS) - {word}


def is_goal(word):
    return word == "hhhh"


def estimate(word):
    return sum(a != b for a, b in zip(word, "hhhh", strict=True))
