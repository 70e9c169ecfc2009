"""A regular expression as a small automaton, which says whether a beginning can still match.

Python's own matcher cannot say that, and can take for ever. Here all the work is done once, within
fixed limits, and each sign then costs one look-up.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

from inkledger.errors import InputError, excerpt

ALPHABET = "0123456789.,-"
LONGEST = 200
MOST_PARTS = 600
MOST_STATES = 500
CATEGORIES = {"DIGIT": r"\d", "WORD": r"\w", "SPACE": r"\s"}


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


@lru_cache(64)
def automaton(pattern: str, *, either_mark: bool = False) -> Automaton:
    """With `either_mark`, a point stands for both a point and a comma."""
    if len(pattern) > LONGEST:
        raise _refusal(pattern, f"is longer than {LONGEST} characters")
    try:
        tree = _parser.parse(pattern)
    except (re.error, OverflowError, FutureWarning) as error:
        raise _refusal(pattern, f"is not a regular expression: {error}") from None
    places = _Places(pattern)
    whole = places.join(_Part(False, 1, 1), places.sequence(tree))
    holding = {sign: places.holding(sign) for sign in ALPHABET}
    if either_mark:
        holding["."] |= holding.pop(",")

    # A state is the set of places where the last sign may have been matched.
    states, moves = [1], []
    numbers = {1: 0}
    for state in states:
        after = 0
        for place in _members(state):
            after |= places.follows[place]
        reached = {sign: after & held for sign, held in holding.items() if after & held}
        for new in sorted(set(reached.values()) - numbers.keys()):
            numbers[new] = len(states)
            states.append(new)
        if len(states) > MOST_STATES:
            raise _refusal(pattern, "is too intricate")
        moves.append({sign: numbers[each] for sign, each in reached.items()})

    needs = _distances(moves, [i for i, state in enumerate(states) if state & whole.last])
    if 0 not in needs:
        hint = ". In a URL, write + as %2B" * (" " in pattern)
        raise _refusal(pattern, f"matches no text of digits, points, commas and a minus{hint}")
    live = [{sign: to for sign, to in each.items() if to in needs} for each in moves]
    return Automaton(live, [needs.get(state, -1) for state in range(len(states))])


class _Part(NamedTuple):
    """A piece of the pattern, with the places where it can begin and end as bits."""

    optional: bool = True
    first: int = 0
    last: int = 0


class _Places:
    """Glushkov's construction: a place for each sign in the pattern, and which may follow which."""

    def __init__(self, pattern: str) -> None:
        self.pattern, self.parts = pattern, 0
        self.signs, self.follows = [""], [0]

    def holding(self, sign: str) -> int:
        return sum(1 << place for place, signs in enumerate(self.signs) if sign in signs)

    def join(self, left: _Part, right: _Part) -> _Part:
        for place in _members(left.last):
            self.follows[place] |= right.first
        first = left.first | right.first * left.optional
        return _Part(
            left.optional and right.optional, first, right.last | left.last * right.optional
        )

    def sequence(self, nodes: Any) -> _Part:
        self.parts += 1 + len(nodes)
        if self.parts > MOST_PARTS:
            raise _refusal(self.pattern, "is too intricate")
        whole = _Part()
        for kind, value in nodes:
            whole = self.join(whole, self._node(kind, value))
        return whole

    def _node(self, kind: Any, value: Any) -> _Part:
        match kind.name:
            case "AT" if "BOUNDARY" not in value.name:
                return _Part()
            case "SUBPATTERN":
                return self.sequence(value[-1])
            case "BRANCH":
                optional, first, last = zip(*map(self.sequence, value[1]), strict=True)
                return _Part(any(optional), sum(first), sum(last))
            case "MAX_REPEAT" | "MIN_REPEAT":
                return self._repeat(*value)
        self.signs.append("".join(sign for sign in ALPHABET if self._allows(kind, value, sign)))
        self.follows.append(0)
        place = 1 << len(self.signs) - 1
        return _Part(False, place, place)

    def _repeat(self, least: int, most: int, nodes: Any) -> _Part:
        whole, rest = _Part(), _Part()
        for _ in range(least):
            whole = self.join(whole, self.sequence(nodes))
        endless = most == _parser.MAXREPEAT
        for _ in range(1 if endless else most - least):
            rest = self.join(self.sequence(nodes), rest)._replace(optional=True)
        if endless:
            self.join(rest, rest)
        return self.join(whole, rest)

    def _allows(self, kind: Any, value: Any, sign: str) -> bool:
        match kind.name:
            case "ANY":
                return True
            case "LITERAL" | "NOT_LITERAL":
                return bool(bool(ord(sign) == value) == (kind.name == "LITERAL"))
            case "RANGE":
                return bool(value[0] <= ord(sign) <= value[1])
            case "CATEGORY":
                found = re.match(CATEGORIES[value.name.rpartition("_")[2]], sign)
                return bool(found) != ("NOT" in value.name)
            case "IN":
                negated = value[0][0].name == "NEGATE"
                return bool(
                    any(self._allows(part, held, sign) for part, held in value[negated:]) != negated
                )
        raise _refusal(self.pattern, "may hold only signs, classes, groups, | and repeats")


def _members(bits: int) -> Iterator[int]:
    while bits:
        place = bits.bit_length() - 1
        bits ^= 1 << place
        yield place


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
