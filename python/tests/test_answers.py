"""Questions about built-in games and rule files."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import command, example

import grundy
from grundy import Game, InputError, LimitError


def test_a_solution_has_every_field_of_the_json():
    solution = grundy.solve("nim 3 4 5", explain=True, line=True)
    printed = json.loads(command("solve", "nim 3 4 5", "--json", "--explain", "--line").stdout)
    assert solution.to_dict().keys() == printed.keys()
    assert (solution.outcome, solution.grundy, solution.basis) == ("win", 2, "theorem")
    assert [move.to for move in solution.moves] == ["nim 1 4 5"]
    assert solution.line.turns[0].grundy == 0
    assert f"{solution}\n" == command("solve", "nim 3 4 5", "--explain", "--line").stdout
    assert repr(solution).startswith("Solution(position='nim 3 4 5', outcome='win', grundy=2,")
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_integers_may_pass_the_limit_of_str():
    huge = 10**5000 + 1
    solution = Game("nim").solve(huge, 7)
    assert solution.grundy == huge ^ 7
    assert len(repr(solution)) < 1000
    assert list(Game("nim").table(range(huge, huge + 2))) == [huge, huge + 1]


@pytest.mark.parametrize("position", [(3, 4, 5), ([3, 4, 5],), ("3,4,5",), (np.array([3, 4, 5]),)])
def test_positions_come_as_python_has_them(position):
    assert Game("nim").solve(*position).position == "nim 3 4 5"


def test_a_move_leads_to_a_position_of_the_same_game():
    game = Game(example("pegs.py"))
    assert game.solve(game.solve("oo.").moves[0].to).outcome == "loss"
    assert Game(lambda bits: [bits[1:]] * bool(bits)).solve("011").grundy == 1


@pytest.mark.parametrize(
    ("name", "ranges", "misere"),
    [
        ("wythoff", (range(3, 9), range(12)), False),
        ("kayles", (range(70_000),), False),
        ("nim", (range(3), range(4), range(5)), True),
        (str(example("wythoff.py")), (range(9), range(2, 7)), False),
        (str(example("pegs.py")), (), False),
    ],
)
def test_an_array_holds_the_rows_of_the_table(name, ranges, misere):
    game = Game(name, misere=misere)
    rows, table = game.rows(*ranges), game.table(*ranges)
    wins = [row.outcome == "win" for row in rows]
    assert type(table) is np.ndarray
    assert table.shape == (tuple(map(len, ranges)) or (len(rows),))
    assert table.ravel().tolist() == (wins if misere else [row.grundy for row in rows])
    assert game.table(*ranges, outcome=True).ravel().tolist() == wins
    assert game.summary(*ranges).losses == wins.count(False)


@pytest.mark.parametrize("python", [False, True])
def test_what_has_no_value_is_masked(python):
    odd = Game(lambda n: range(n), legal=lambda n: n % 2, python=python)
    assert odd.table(range(7)).tolist() == [None, 0, None, 1, None, 2, None]
    loop = Game(lambda n: [[], [0], [2]][n], python=python)
    assert loop.table("0..2").tolist() == [0, 1, None]
    assert loop.table("0..2", outcome=True).tolist() == [0, 1, -1]


def test_a_period_and_its_absence():
    kayles = Game("kayles").period()
    assert (kayles.found, kayles.period, kayles.preperiod) == (True, 12, 71)
    officers = Game("officers").period(limit=1000)
    assert (officers.found, officers.checked_to) == (False, 1000)


def test_a_guess_can_be_called_printed_as_code_and_checked():
    game = Game("bash:3")
    guess = game.guess()
    assert guess(10**30 + 3) == 3
    assert "f(" in guess.code("cpp")
    assert guess.code(main=True) == command("guess", "bash:3", "--emit", "python", "--main").stdout
    assert game.check(guess.formula, range(500)).verdict == "proved"
    modulus = 5
    wrong = game.check(lambda n: n % modulus)
    assert (wrong.verdict, wrong.counterexample, wrong.grundy) == ("refuted", "bash:3 4", 0)


def test_lean_proofs_are_those_of_the_command():
    game = Game("bash:3")
    assert game.guess().code("lean") == command("guess", "bash:3", "--emit", "lean").stdout
    assert "theorem main" in game.check("n % (M + 1)").code("lean")
    with pytest.raises(InputError, match="only a formula that is proved"):
        game.check("n").code("lean")


def test_pictures_are_those_of_the_command():
    picture = Game("wythoff").plot(range(21), "0..20")
    printed = json.loads(command("plot", "wythoff 0..20 0..20", "--json").stdout)
    assert picture._repr_svg_() == printed["svg"]
    picture.save("board.png")
    assert Path("board.png").read_bytes().startswith(b"\x89PNG")
    assert "digraph" in Game("nim").graph(1, 2).dot()


def test_a_rule_file_is_read_once():
    rules = Path("my rules.py")
    rules.write_text("def moves(n): return range(n)")
    game = Game(rules)
    rules.write_text("def moves(n): return []")
    assert (game.solve(5).grundy, game.solve(5, time=9).grundy) == (5, 5)
    assert pickle.loads(pickle.dumps(game)).solve(5).grundy == 5
    assert Game(rules).solve(5).grundy == 0


def test_every_listed_game_has_an_example_that_works():
    assert all(
        grundy.solve(game.example).outcome for game in grundy.games() if "graph" not in game.example
    )


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: Game("wytoff"), "did you mean `wythoff`"),
        (lambda: Game(7), "not a int"),
        (lambda: Game("nim", legal=bool), "only a game made of functions"),
        (lambda: Game("nim", engine="fast"), "engine"),
        (lambda: Game("absent.py"), "cannot read absent.py"),
        (lambda: Game("nim").solve(-1), "-1"),
        (lambda: Game("nim").solve(1.5), "1.5"),
        (lambda: Game("nim").solve({1: 2}), "dict"),
        (lambda: Game("nim").solve(1, time=-1), "time"),
        (lambda: Game("nim").solve(1, memory="lots"), "memory"),
        (lambda: Game("nim").table(100), "needs a range"),
        (lambda: Game("nim").table((0, 9)), "not a tuple"),
        (lambda: Game("nim").table(range(0, 9, 2)), "step of 1"),
        (lambda: Game("wythoff").period(), "no period"),
        (lambda: Game("nim").plot(range(9)).save("plot.jpg"), "format"),
    ],
)
def test_bad_input_names_its_cause(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="timeout"):
        grundy.solve("nim 1", timeout=1)


def test_a_limit_names_its_keyword_and_keeps_what_is_known():
    with pytest.raises(LimitError, match="`memory=`") as caught:
        Game("nim").table(range(10**12))
    assert not isinstance(caught.value, InputError)
    with pytest.raises(LimitError) as caught:
        Game("nim").table(range(4000), range(4000), time=0.2)
    assert caught.value.limit == "time"
    assert caught.value.partial[0, :3].tolist() == [0, 1, 2]
    assert caught.value.partial.mask[-1, -1]


def test_each_question_has_the_whole_time_limit():
    game = Game("officers")
    with pytest.raises(LimitError):
        game.period(limit=10**9, time=0.5)
    assert game.solve(10, limit=10**9, time=0.5).outcome


def test_a_checkpoint_resumes():
    first = Game("officers").period(limit=20_000, checkpoint="saved")
    assert Game("officers").period(limit=20_000, checkpoint="saved").to_dict() == first.to_dict()
    with pytest.raises(grundy.InputError, match="checkpoint"):
        Game("kayles").period(checkpoint="saved")


def test_a_table_may_end_with_a_piece_or_be_empty():
    assert Game("bash:2").table(range(1 << 16))[-3:].tolist() == [1, 2, 0]
    assert Game(lambda n: range(n), positions=list).table().tolist() == []


def test_advice_on_a_header_names_the_keyword() -> None:
    with open("edges.txt", "w") as file:
        file.write("5 6\n1 2\n2 3\n")
    with pytest.raises(grundy.InputError, match=r"has no header \(header=False\)"):
        grundy.Game("graph:edges.txt")


def test_a_move_gives_its_numbers_without_text():
    game = grundy.Game(lambda row, n: [(row[1:], n // 2)] if row else [])
    [(name, values)] = game.parts(game.solve((1, "a", 2), 10**30).moves[0].to)
    assert (name, values) == (game.name, (("a", 2), 10**30 // 2))
    assert grundy.Game("wythoff").parts(3, 5) == [("wythoff", (3, 5))]


def test_a_summary_counts_what_is_too_large_to_list():
    nim = Game("nim")
    exact = nim.summary(range(2**70), copies=3)
    assert (exact.count, exact.losses, exact.basis) == (2**210, 2**140, "proved")
    assert nim.summary(range(2**70), copies=3, modulo=1000).losses == 2**140 % 1000
    with pytest.raises(grundy.LimitError, match="too many to list"):
        Game("subtract:squares").summary(range(10**18))


@pytest.mark.parametrize("python", [False, True])
def test_a_list_parameter_leaves_the_file_as_it_is_for_other_games(tmp_path, python):
    path = tmp_path / "take.py"
    path.write_text("AMOUNTS = [1]\ndef moves(n): return [n - k for k in AMOUNTS if k <= n]\n")
    game = Game(f'"{path}":AMOUNTS=[1,2]', python=python)
    assert game.table(range(4)).tolist() == [0, 1, 2, 0]
    assert game.solve(f'{game.name} 2 + "{path}" 2', time=60).grundy == 2


def test_a_picture_survives_pickling():
    plot, graph = Game("wythoff").plot("0..9", "0..9"), Game("nim").graph(3)
    for picture in (plot, graph):
        copy = pickle.loads(pickle.dumps(picture))
        assert (copy.svg(), copy.png(), repr(copy)) == (picture.svg(), picture.png(), repr(picture))
    assert pickle.loads(pickle.dumps(copy)).dot() == graph.dot()
