"""The sequences of edge directions that make a meaningful path, as a finite automaton.

A path may go against edges and then along them, since the term at the turn is about both ends. It
may not go along edges and then against them, since two terms with a common value are seldom
related. The exceptions are at its ends: it may start by ascending the hierarchy, and end by
descending it. The reverse of an accepted sequence is accepted too.
"""

from enum import IntEnum

import numpy as np

from ontoatlas.arrays.indexing import Ints


class Direction(IntEnum):
    """The direction of a step. Negation gives the opposite one."""

    DOWN = -2
    BACKWARD = -1
    EQUIVALENT = 0
    FORWARD = 1
    UP = 2


REJECTED = -1
_START, _ASCENDING, _BACKWARD, _FORWARD, _GENERALISED, _DESCENDING = range(6)

# The next state, by state and direction. The columns are the directions 0, 1, 2, -2 and -1.
MEANINGFUL: Ints = np.array(
    [
        [_START, _FORWARD, _ASCENDING, _BACKWARD, _BACKWARD],
        [_ASCENDING, _FORWARD, _ASCENDING, _DESCENDING, _BACKWARD],
        [_BACKWARD, _FORWARD, _GENERALISED, _BACKWARD, _BACKWARD],
        [_FORWARD, _FORWARD, _GENERALISED, _DESCENDING, REJECTED],
        [_GENERALISED, _FORWARD, _GENERALISED, REJECTED, REJECTED],
        [_DESCENDING, REJECTED, REJECTED, _DESCENDING, REJECTED],
    ]
)
UNRESTRICTED: Ints = np.zeros((1, len(Direction)), np.int64)
