"""A regular expression as a small automaton, which says whether a beginning can still match.

Python's own matcher cannot say that, and can take for ever. Here all the work is done once, within
fixed limits, and each sign then costs one look-up.
"""

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

from inkledger.errors import InputError, excerpt

ALPHABET = "0123456789.,-"
LONGEST = 200
MOST_STATES = 500
MOST_STEPS = 5000


class Automaton(NamedTuple):
    """State 0 is the start. Only moves that can lead to a match are kept."""

    moves: list[dict[str, int]]
    # For each state, the fewest signs that complete a match.
    needs: list[int]

    def matches(self, text: str) -> bool:
        state = 0
        for sign in text:
            if (state := self.moves[state].get(sign, -1)) < 0:
                return False
        return self.needs[state] == 0


class _Repeat(NamedTuple):
    """Any one of `ways`, from `least` to `most` times."""

    ways: tuple["_Rest", ...]
    least: int = 1
    most: float = 1


# What is left of a pattern. Text stands for any one of its signs.
_Rest = tuple[str | _Repeat, ...]


@lru_cache(64)
def automaton(pattern: str, *, either_mark: bool = False) -> Automaton:
    """With `either_mark`, a point stands for both a point and a comma."""
    if len(pattern) > LONGEST:
        raise _refusal(pattern, f"is longer than {LONGEST} characters")
    try:
        whole = tuple(_parts(_parser.parse(pattern), pattern))
    except (re.error, ValueError, OverflowError, FutureWarning) as error:
        raise _refusal(pattern, f"is not a regular expression: {error}") from None
    spellings = {sign: {sign} for sign in ALPHABET}
    if either_mark:
        spellings["."] |= spellings.pop(",")

    # A state is all that may be left of the pattern: Antimirov's partial derivatives.
    steps = iter(range(MOST_STEPS))
    states, moves = [frozenset([whole])], []
    numbers, ends = {states[0]: 0}, []
    for number, state in enumerate(states):
        rests = list(_unfolded(state, steps))
        if len(states) > MOST_STATES or next(steps, None) is None:
            raise _refusal(pattern, "is too intricate")
        ends += [number] * (() in rests)
        moves.append(dict[str, int]())
        for sign, spelt in spellings.items():
            if after := frozenset(rest[1:] for rest in rests if rest and spelt & set(rest[0])):
                if numbers.setdefault(after, len(states)) == len(states):
                    states.append(after)
                moves[number][sign] = numbers[after]

    needs = _distances(moves, ends)
    if 0 not in needs:
        hint = ". In a URL, write + as %2B" * (" " in pattern)
        raise _refusal(pattern, f"matches no text of digits, points, commas and a minus{hint}")
    live = [{sign: to for sign, to in each.items() if to in needs} for each in moves]
    return Automaton(live, [needs.get(state, -1) for state in range(len(states))])


def _parts(nodes: Any, pattern: str) -> Iterator[str | _Repeat]:
    """From the tree that Python's own parser makes."""
    for kind, value in nodes:
        match kind.name:
            case "AT" if "BOUNDARY" not in value.name:
                pass
            case "SUBPATTERN":
                yield from _parts(value[-1], pattern)
            case "BRANCH":
                yield _Repeat(tuple(tuple(_parts(way, pattern)) for way in value[1]))
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, inner = value
                most = math.inf if most == _parser.MAXREPEAT else most
                yield _Repeat((tuple(_parts(inner, pattern)),), least, most)
            case "ANY" | "LITERAL" | "NOT_LITERAL" | "IN":
                one_sign = _compiler.compile(_parser.SubPattern(nodes.state, [(kind, value)]))
                yield "".join(filter(one_sign.fullmatch, ALPHABET))
            case _:
                raise _refusal(pattern, "may hold only signs, classes, groups, | and repeats")


def _unfolded(rests: Iterable[_Rest], steps: Iterator[int]) -> Iterator[_Rest]:
    """The same, with each empty or beginning with a sign. It stops short if `steps` run out."""
    waiting, seen = list(rests), set()
    for rest, _ in zip(waiting, steps, strict=False):
        if rest in seen:
            continue
        seen.add(rest)
        if not rest or isinstance(rest[0], str):
            yield rest
            continue
        ways, least, most = rest[0]
        again = (_Repeat(ways, max(least - 1, 0), most - 1),) * (most > 1)
        waiting += [way + again + rest[1:] for way in ways if most]
        waiting += [rest[1:]] * (least == 0)


def _distances(moves: list[dict[str, int]], ends: list[int]) -> dict[int, int]:
    sources: list[set[int]] = [set() for _ in moves]
    for state, each in enumerate(moves):
        for to in each.values():
            sources[to].add(state)
    distances = dict.fromkeys(ends, 0)
    for state in ends:
        for source in sources[state] - distances.keys():
            distances[source] = distances[state] + 1
            ends.append(source)
    return distances


def _refusal(pattern: str, cause: str) -> InputError:
    return InputError(f"The pattern {excerpt(pattern)} {cause}.", field="pattern")
