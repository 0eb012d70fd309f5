"""Scored games and the length of play, compiled and in CPython."""

import functools
import random

import pytest

import grundy
from grundy import Game, RuleError, Score, Sum

BOTH_WAYS = pytest.mark.parametrize("python", [False, True])


def take_an_end(row):
    return [Score(row[0], row[1:]), Score(row[-1], row[:-1])] if row else []


@functools.cache
def lead(row):
    return max((move.points - lead(move.position) for move in take_an_end(row)), default=0)


@BOTH_WAYS
def test_leads_equal_the_definition(python):
    game, draw = Game(take_an_end, python=python), random.Random(1901)
    for _ in range(40):
        row = tuple(draw.choice([-2, 0, 1, 3, 7, 2**70]) for _ in range(draw.randrange(1, 9)))
        solution = game.solve(row)
        assert (solution.lead, solution.grundy) == (lead(row), None)
        assert solution.moves
        for move in solution.moves:
            assert move.points - game.solve(move.to).lead == lead(row)


@BOTH_WAYS
def test_an_array_of_leads_masks_only_its_gaps(python):
    def moves(n):
        return [grundy.Score(-n if n < 5 else -(2**63), 0)] if n else []

    game = Game(moves, legal=lambda n: n != 3, python=python)
    assert game.table(range(5)).tolist() == [0, -1, -2, None, -4]
    assert game.table(range(3, 6)).tolist() == [None, -4, -(2**63)]
    assert game.table(range(2), outcome=True).tolist() == [-1, 0]
    assert [row.lead for row in game.rows(range(3))] == [0, -1, -2]


def test_score_is_found_behind_helpers_and_only_where_it_is_used(tmp_path):
    class Rules:
        def earn(self, n):
            return Score(n, 0)

    rules = Rules()
    assert Game(lambda n: [rules.earn(n)] if n else []).solve(0).lead == 0
    path = tmp_path / "plain.py"
    path.write_text("from grundy import *\ndef moves(n): return [xor([n - 1])] if n else []\n")
    solution = Game(path, python=True).solve(3)
    assert (solution.lead, solution.grundy) == (None, 1)


def test_a_score_that_was_not_seen_is_never_dropped():
    game = Game(lambda n: [getattr(grundy, "Sc" + "ore"[: 3 * n])(1, 0)] if n else [], python=True)
    with pytest.raises(RuleError, match="was not seen"):
        game.solve(1)


@BOTH_WAYS
def test_what_has_no_lead_is_refused(python):
    with pytest.raises(RuleError, match="cannot split into a Sum"):
        Game(lambda n: [Score(1, Sum(0, 0))][:n], python=python).solve(1)
    with pytest.raises(RuleError, match="an integer, not float"):
        Game(lambda n: [Score(n / 2, 0)][:n], python=python).solve(1)
    with pytest.raises(grundy.GrundyError, match="0 -> 1 -> 0"):
        Game(lambda n: [Score(1, 1 - n)], python=python).solve(0)
    with pytest.raises(grundy.GrundyError, match="no misère form"):
        Game(take_an_end, misere=True, python=python)


def test_remoteness():
    solution = grundy.solve("nim 3 3", remoteness=True, line=True)
    assert (solution.remoteness, len(solution.line.turns)) == (6, 6)
    assert Game("nim").solve(3, 3).remoteness is None
