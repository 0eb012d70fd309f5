"""Games made of functions. CPython's own reading of each is the reference."""

import collections
import copy
import dataclasses
import enum
import functools
import importlib
import itertools
import math
import random
import sys
from math import isqrt as root
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import example

import grundy
from grundy import Game, RuleError, Sum, factors, nim_mul, v2, xor, zeckendorf

LARGEST = 4
start = 2
moves = [1, 3]
STEPS = {"small": (1, 2), "large": frozenset({5})}
Point = collections.namedtuple("Point", "x y")


def allowed(n):
    return [k for k in (1, 3, LARGEST) if k <= n]


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def taking(*amounts):
    def rule(n: "Anything", *, scale=LARGEST // 4):  # noqa: F821
        yield from (n - scale * k for k in amounts if scale * k <= n)

    return rule


def two_closures():
    first, second = taking(1), taking(5, 6)
    return lambda n: [*first(n), *second(n)]


def shadowing():
    def max(a, b):
        return min(a, b)

    return lambda n: range(n - max(n, 3), n) if allowed(n) else []


def through_libraries(n):
    for k in itertools.takewhile(lambda k: k <= root(n), itertools.count(1)):
        yield grundy.Sum(n - k, math.gcd(n, k) - 1)


def with_try(n):
    try:
        return [n - 1 - 6 // n % n]
    except ZeroDivisionError:
        return []


def by_pattern(n):
    match divmod(n, 3):
        case 0, left:
            return range(left)
        case _, left if left:
            return copy.copy([n - left])
        case _:
            return [n - 1, n - 3]


def by_definition(rule, count):
    values = []
    for n in range(count):
        options = ((move.parts if isinstance(move, Sum) else [move]) for move in rule(n))
        seen = {xor(values[part] for part in parts) for parts in options}
        values.append(next(value for value in itertools.count() if value not in seen))
    return values


SAME_LINE = [lambda n: range(n), lambda n: range(n // 2), lambda n: range(n // 3)]
COMPILED = [
    lambda n: [n - k for k in allowed(n)],
    lambda n: [n - k for k in moves if n - k >= start],
    lambda n: [n - k for group in STEPS.values() for k in group if k <= n],
    lambda n: [n - fibonacci(k) for k in range(2, 12) if fibonacci(k) <= n],
    lambda n: [n // p for p in factors(n)] + [n - term for term in zeckendorf(n)],
    taking(2, 5, 7),
    two_closures(),
    shadowing(),
    through_libraries,
    by_pattern,
    *SAME_LINE,
]
CALLED = [
    (with_try, "`try`"),
    (lambda n: np.arange(n // 2), "numpy"),
    (functools.partial(taking(1, 2), scale=3), "partial"),
    (eval("lambda n: range(n // 2)"), "source"),
    (lambda n: range(Point(n, 2).x // 2), "Point"),
]


@pytest.mark.parametrize("rule", COMPILED)
def test_the_subset_is_compiled_with_what_it_refers_to(rule):
    game = Game(rule)
    assert game.table(range(40)).tolist() == by_definition(rule, 40)
    assert game.mode == "compiled", game.reason
    assert Game(rule, python=True).table(range(40)).tolist() == by_definition(rule, 40)


@pytest.mark.parametrize(("rule", "reason"), CALLED)
def test_anything_else_is_called_as_it_is(rule, reason):
    game = Game(rule)
    assert game.mode == "python"
    assert reason in game.reason
    assert reason in repr(game)
    assert game.table(range(40)).tolist() == by_definition(rule, 40)
    with pytest.raises(RuleError, match=reason):
        Game(rule, python=False)


def test_a_compiled_function_reaches_the_heap_engine():
    game = Game(taking(1, 3, 4))
    assert game.period().period == 7
    assert game.solve(10**40).basis == "proved"
    assert game.solve(f"{game} 4 + nim 2").outcome == "loss"


def test_what_the_subset_refuses_only_as_it_runs_goes_to_cpython():
    game = Game(lambda n: range(n // len("é".upper() * 2)))
    assert game.mode == "compiled"
    assert game.table(range(8)).tolist() == by_definition(lambda n: range(n // 2), 8)
    assert game.mode == "python"


@pytest.mark.parametrize("version", [sys.version_info, (3, 13)])
def test_what_a_newer_python_changed_goes_to_cpython_there(monkeypatch, version):
    monkeypatch.setattr("grundy._functions.gather.sys", SimpleNamespace(**vars(sys)))
    monkeypatch.setattr("grundy._functions.gather.sys.version_info", version)
    for rule, may_differ in [
        (lambda n: range(int(sum([0.1] * (10 * n))) // 2), True),
        (lambda n: range(n // len(sorted([{1, 2}, {3}, {1}])[1])), True),
        (lambda n: range(sum(sorted([n, 1])) // 2), False),
    ]:
        game = Game(rule)
        assert game.table(range(40)).tolist() == by_definition(rule, 40)
        assert game.mode == ("python" if may_differ and version >= (3, 12) else "compiled")


def test_a_file_changed_after_its_import_is_not_believed(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    Path("edited.py").write_text("def moves(n):\n    return range(n)\n")
    module = importlib.import_module("edited")
    assert Game(module.moves).mode == "compiled"
    Path("edited.py").write_text("def moves(n):\n    return range(n // 2)\n")
    assert Game(module.moves).solve(9).grundy == 9


def test_compiled_constants_are_fixed_and_called_functions_are_live():
    most = 2

    def rule(n):
        return range(max(0, n - most), n)

    compiled, called = Game(rule), Game(rule, python=True)
    assert (compiled.solve(5).grundy, called.solve(5).grundy) == (2, 2)
    most = 3
    assert (compiled.solve(5).grundy, called.solve(5).grundy) == (2, 1)


@pytest.mark.parametrize("python", [False, True])
def test_the_companions_of_moves(python):
    game = Game(
        lambda n, most: [(n - k, 2 * k) for k in range(1, min(n, most) + 1)],
        start=lambda n: (n, n - 1),
        python=python,
    )
    assert [n for n in range(2, 30) if game.solve(n).outcome == "loss"] == [2, 3, 5, 8, 13, 21]
    race = Game(
        lambda n: [n + 1, n + 2], terminal=lambda n: "win" if n >= 6 else None, python=python
    )
    assert race.table(range(7)).tolist() == [1, 1, 0, 1, 1, 0, 1]
    listed = Game(lambda n: range(n), positions=lambda: itertools.count(2), python=python)
    assert listed.table(first=3).tolist() == [2, 3, 4]
    assert Game(lambda n: range(n), misere=True, python=python).solve(1).outcome == "loss"


@pytest.mark.parametrize("python", [False, True])
def test_canonical_is_used_and_checked(python):
    def moves(a, b):
        return [(x, b) for x in range(a)] + [(a, x) for x in range(b)]

    game = Game(moves, canonical=lambda a, b: sorted((a, b)), python=python)
    assert game.parts(game.solve(7, 2).moves[0].to)[0][1] == (2, 2)
    with pytest.raises(RuleError, match="their moves differ"):
        Game(moves, canonical=lambda a, b: (0, a + b), python=python).solve(7, 2)


@pytest.mark.parametrize("path", sorted(example("").glob("*.py")), ids=lambda path: path.stem)
def test_cpython_agrees_on_the_examples(path):
    def table(game):
        for count in range(4):
            try:
                return game.rows(*[range(1, 7)] * count, first=150)
            except grundy.InputError:
                continue
        raise AssertionError(f"{game} has no table")

    assert table(Game(path, python=True)) == table(Game(path))


def test_any_hashable_object_can_be_a_position():
    class Side(enum.Enum):
        UP = 0
        DOWN = 1

    @dataclasses.dataclass(frozen=True, repr=False)
    class Pile:
        size: int

        def __repr__(self):
            return "a pile"

    piles = Game(lambda pile, side: [(Pile(n), side) for n in range(pile.size)])
    solution = piles.solve(Pile(5), Side.UP)
    assert solution.grundy == 5
    assert piles.solve(solution.moves[0].to).outcome == "loss"
    assert Game(lambda p: [(n, p[1]) for n in range(p[0])]).solve(Point(3, 1)).grundy == 3


def test_a_fault_comes_with_the_real_exception():
    with pytest.raises(RuleError, match=r"in moves\(3\)") as caught:
        Game(lambda n: [n - 1 + 0 // (n - 3)]).solve(5)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def spent(n):
    return countdown(n // 2)


@functools.cache
def countdown(n):
    yield from range(n)


@pytest.mark.parametrize(
    ("rule", "position", "message"),
    [
        (lambda n: [[n]], [1], "use a tuple"),
        (lambda n: [map(abs, [])], [1], "iterator"),
        (lambda n: [(Sum(1),)], [1], "cannot hold a Sum"),
        (lambda a, b: [a], [1, 1], "a tuple of 2 values"),
        (lambda n: 5, [1], "not iterable"),
        (lambda *heaps: [], [1], "must name each"),
        (lambda n: None, [1], "neither yields nor returns"),
        (spent, [9], "run dry"),
    ],
)
def test_faulty_rules_are_refused(rule, position, message):
    with pytest.raises(RuleError, match=message):
        Game(rule).solve(*position)


def test_the_helpers_are_those_of_rule_files():
    numbers = [random.Random(seed).getrandbits(seed) + 1 for seed in range(1, 40)]

    def helpers(n):
        return v2(n), tuple(factors(n)), tuple(zeckendorf(n)), nim_mul(n, 77), xor([n, 5])

    listing = Game(lambda n: [], positions=lambda: map(helpers, numbers), python=False)
    assert [row.position for row in listing.rows()] == [f"{listing} {helpers(n)}" for n in numbers]
    assert helpers(12)[:3] == (2, (2, 2, 3), (8, 3, 1))
    assert nim_mul(8, 8) == 13


def test_a_set_keeps_its_order():
    chance = random.Random(5)
    sets = [{7, 15}, {1, 4, 9, 16, 25, 36}, frozenset({(1, 2), (2, 1), (9, 9)})]
    sets += [set(chance.sample(range(70), chance.randrange(1, 12))) for _ in range(25)]
    for members in sets:

        def listed(*, members=members):
            return members

        game = Game(lambda n: [], positions=listed)
        assert game.mode == "compiled"
        assert game.rows() == Game(lambda n: [], positions=listed, python=True).rows()


def test_a_typed_cache_is_not_taken_for_a_plain_one():
    @functools.lru_cache(typed=True)
    def amount(value, _):
        return 1 if isinstance(value, bool) else 2

    game = Game(lambda n: [n - k for k in (amount(1, 0), amount(True, 0)) if k <= n])
    assert game.table(range(4)).tolist() == [0, 1, 2, 0]


def test_a_wrapper_has_its_own_arguments():
    def bounded(n, most):
        return range(max(0, n - most), n)

    wrapper = functools.wraps(bounded)(lambda n: bounded(n, 2))
    assert Game(wrapper, python=True).table(range(4)).tolist() == [0, 1, 2, 0]


def test_a_default_argument_gets_a_warning():
    with pytest.warns(UserWarning, match="part of the position") as caught:
        Game(lambda n, k=2: [])
    assert caught[0].filename == __file__


def test_two_games_of_one_name_are_not_taken_for_one():
    one, two = Game(taking(1), name="twin"), Game(taking(1, 2), name="twin")
    assert one.solve(f"{one} 2 + {one} 3").grundy == 1
    with pytest.raises(grundy.InputError, match="two different games"):
        one.solve(f"{one} 2 + {two} 2")
    Path("twin.py").write_text("def moves(n): return range(n)")
    with pytest.raises(grundy.InputError, match="its own `solve`"):
        grundy.solve(f"{one} 4")
    assert grundy.solve("./twin.py 4").grundy == 4


def test_no_period_is_promised_for_rules_in_cpython():
    amounts = np.array([1, 3, 4])
    with pytest.raises(grundy.InputError, match="CPython: .*ndarray"):
        Game(lambda n: [n - k for k in amounts if k <= n]).period()


def test_a_formula_takes_numpy_integers_at_their_worth():
    wins = Game("wythoff").guess(outcome=True)
    assert not wins(np.int64(16180339887), np.int64(26180339887))


@pytest.mark.parametrize("python", [True, False])
def test_a_start_with_as_many_arguments_as_moves_is_refused(python):
    def moves(n):
        return range(n)

    def start(n):
        return n + 1

    with pytest.raises(RuleError, match="as many arguments"):
        Game(moves, start=start, python=python)
