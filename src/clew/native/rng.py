"""Random numbers for kernels, by Blackman and Vigna's xoshiro128**.

Its words have 32 bits, so no step overflows, and a seed gives the same numbers compiled or not, on
any machine and with any version of NumPy.
"""

from hashlib import blake2b

import numpy as np

from clew.native.arrays import UInt32s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper

WORD = 2**32 - 1


def seeded(seed: int, stream: int) -> UInt32s:
    """The state of one of a seed's unrelated streams."""
    digest = blake2b(b"%x/%x" % (seed, stream), digest_size=16).digest()
    return np.frombuffer(digest, "<u4").astype(np.uint32)


@helper
def next_word(rng: UInt32s) -> int:
    """32 random bits."""
    a, b, c, d = as_int64(rng[0]), as_int64(rng[1]), as_int64(rng[2]), as_int64(rng[3])
    c, d = c ^ a, d ^ b
    rng[0], rng[1], rng[2], rng[3] = a ^ d, b ^ c, c ^ (b << 9 & WORD), _rotated(d, 11)
    return _rotated(b * 5 & WORD, 7) * 9 & WORD


@helper
def below(rng: UInt32s, stop: int) -> int:
    """A number from `range(stop)`, each exactly as likely (Lemire). `stop` is under 2**31."""
    while True:
        product = next_word(rng) * as_int64(stop)
        if product & WORD >= stop or product & WORD >= (WORD + 1) % as_int64(stop):
            return unsigned(product >> 32)


@helper
def toss(rng: UInt32s) -> bool:
    return next_word(rng) >> 31 == 1


@helper
def _rotated(word: int, places: int) -> int:
    return (word << places | word >> 32 - places) & WORD
