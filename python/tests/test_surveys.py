"""Surveys on the local cores."""

import errno
import importlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from conftest import COMMAND, command, example

import grundy
from grundy import (
    Game,
    InputError,
    Member,
    grid,
    load_survey,
    octal_codes,
    subtraction_sets,
    survey,
)
from grundy._surveys import journal

OUTPUT = Path("rows.jsonl")


def saved_games():
    return sorted(json.loads(line)["game"] for line in OUTPUT.read_text().splitlines())


def asked_again(games, **keywords):
    """The games that a run does not take from the file."""
    lines = []
    survey(games, output=OUTPUT, on_row=lines.append, **keywords)
    return {json.loads(line)["game"] for line in lines}


def test_each_game_gets_the_row_of_its_own_answer():
    games = [*octal_codes(2), *subtraction_sets(6)]
    rows = survey(games, output=OUTPUT, limit=2000)
    assert [row["game"] for row in rows] == games
    assert saved_games() == sorted(games)
    for row in rows:
        answer = Game(row["game"]).period(limit=2000)
        assert (row["period"], row["preperiod"]) == (answer.period, answer.preperiod)
        assert row["status"] == ("solved" if answer.found else "unsolved")
    assert len(pd.read_json(OUTPUT, lines=True)) == len(games)
    table = load_survey(OUTPUT).to_pandas().set_index("game")
    assert (table.period["octal:0.77"], table.period.dtype) == (12, "Int64")


def test_a_larger_budget_redoes_only_the_unsolved():
    games = ["subtract:1,2", "kayles", "officers"]
    assert asked_again(games, limit=100) == set(games)
    assert asked_again(games, limit=100) == asked_again(games, limit=50) == set()
    assert asked_again(games, limit=1000) == {"kayles", "officers"}
    assert saved_games() == sorted(games)
    assert load_survey(OUTPUT).counts() == {"solved": 2, "unsolved": 1, "error": 0}


def test_the_usual_limit_is_larger_than_a_small_one():
    assert asked_again(["kayles"], limit=100) == asked_again(["kayles"]) == {"kayles"}


@pytest.mark.parametrize(("cut", "redone"), [(1, 0), (2, 1), (40, 1)])
def test_a_torn_last_line_is_survived(cut, redone):
    games = list(subtraction_sets(3))
    whole = survey(games[:5], output=OUTPUT)
    OUTPUT.write_bytes(OUTPUT.read_bytes()[:-cut])
    assert len(load_survey(OUTPUT)) == 5 - redone
    assert len(asked_again(games)) == 2 + redone
    assert saved_games() == sorted(games)
    assert survey(games, output=OUTPUT)[:5] == whole


@pytest.mark.parametrize(
    "text", ["my notes", '{"game": "nim"}\n', "{draft", '{"game":1}\r{}', '{"game\n{"game\n']
)
def test_another_kind_of_file_is_left_alone(text):
    OUTPUT.write_text(text)
    with pytest.raises(InputError, match="line 1"):
        survey(["kayles"], output=OUTPUT)
    assert OUTPUT.read_bytes() == text.encode()


def test_two_surveys_do_not_share_a_file():
    with pytest.raises(InputError, match="another survey"):
        survey(["kayles"], output=OUTPUT, on_row=lambda _: survey(["nim"], output=OUTPUT))


def test_a_file_system_without_locks_gets_a_note(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.warns(UserWarning, match="cannot be locked"):
        survey(["kayles"], output=OUTPUT)
    assert saved_games() == ["kayles"]


def test_windows_locks_a_byte_that_no_reader_needs(monkeypatch):
    held = []

    def locking(descriptor, mode, length):
        if (region := (os.lseek(descriptor, 0, os.SEEK_CUR), mode, length)) in held:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        held.append(region)

    survey(["kayles"], output=OUTPUT)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))
    monkeypatch.setattr(journal, "sys", SimpleNamespace(platform="win32"))
    with journal.Journal(OUTPUT) as first:
        assert len(first.rows) == 1
        with pytest.raises(InputError, match="another survey"), journal.Journal(OUTPUT):
            pass
    assert held[0][0] > os.path.getsize(OUTPUT)
    assert saved_games() == ["kayles"]


def test_a_failing_game_is_one_row():
    def fatal(n):
        return os._exit(1)

    def faulty(n):
        return [n // 0]

    games = ["bash:2", "nonsense", fatal, "absent.py", faulty, "bash:3"]
    rows = survey(games, "guess", ranges=range(50))
    assert [row["status"] for row in rows] == ["solved", *["error"] * 4, "solved"]
    causes = ["name of a game", "ended the process", "cannot read", "ZeroDivisionError"]
    assert all(cause in row["error"] for cause, row in zip(causes, rows[1:5], strict=True))


def test_an_edited_rule_file_is_asked_again():
    rules = Path("rules.py")
    rules.write_text(example("take_some.py").read_text())
    family = grid("rules.py", LARGEST=[4, 8])
    rows = survey(family, output=OUTPUT)
    assert [(row["parameters"], row["period"]) for row in rows] == [
        ({"LARGEST": 4}, 7),
        ({"LARGEST": 8}, 11),
    ]
    assert asked_again(family) == set()
    rules.write_text(rules.read_text().replace("1, 3", "1, 2"))
    assert len(asked_again(family)) == 2
    assert len(saved_games()) == 2


@pytest.mark.parametrize("python", [False, True])
def test_a_grid_of_functions_resumes_until_they_change(python):
    def family(extra):
        def take(most):
            return lambda n: range(max(0, n - most - extra), n)

        return grid(take, most=[1, 2])

    keywords = {"question": "guess", "ranges": range(60), "python": python}
    assert asked_again(family(0), **keywords) == {"take:most=1", "take:most=2"}
    assert asked_again(family(0), **keywords) == set()
    assert len(asked_again(family(1), **keywords)) == 2
    formulas = {row["game"]: row["formula"] for row in load_survey(OUTPUT)}
    assert [eval(formulas["take:most=1"], {"n": n}) for n in range(5)] == [0, 1, 2, 0, 1]


def test_different_games_need_different_names():
    with pytest.raises(InputError, match="give each a `name`"):
        survey([Game(lambda n: range(n)), Game(lambda n: range(n // 2))])


def test_the_command():
    rules = example("take_some.py")
    words = ["survey", "period", rules, "--grid", "LARGEST=4..6,8", "--subtraction", "2"]
    assert command(*words, "-o", OUTPUT).stdout == "7 games: 7 solved, 0 unsolved, 0 failed\n"
    assert sorted(command(*words).stdout.splitlines()) == sorted(OUTPUT.read_text().splitlines())
    assert command("survey", "period", "nonsense").returncode == 2
    assert command("survey", "period", "--octal", "99").returncode == 2


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_rows_so_far(ending):
    words = [COMMAND, "survey", "period", "kayles", "officers", "--limit", "10^9", "-o", OUTPUT]
    with subprocess.Popen(words, stderr=subprocess.PIPE, start_new_session=True) as process:
        deadline = time.monotonic() + 60
        while not (OUTPUT.exists() and OUTPUT.read_text()) and time.monotonic() < deadline:
            time.sleep(0.05)
        process.send_signal(ending)
        # The pipe closes only when the workers have ended too.
        assert b"resumes" in process.communicate(timeout=60)[1]
    assert process.returncode == 128 + ending
    assert [row["period"] for row in grundy.load_survey(OUTPUT)] == [12]


def losses(rows):
    """Of each row's formula, among the first heaps."""
    return [[n for n in range(7) if not eval(row["formula"], {"n": n})] for row in rows]


def guessed(games, **keywords):
    return survey(games, "guess", ranges=range(60), output=OUTPUT, workers=1, **keywords)


def test_a_named_member_is_asked_again_when_its_game_changes():
    assert survey([Member("mine", "subtract:1,4")], output=OUTPUT)[0]["period"] == 5
    assert asked_again([Member("mine", "subtract:1,4")]) == set()
    assert survey([Member("mine", Game("subtract:2,4"))], output=OUTPUT)[0]["period"] == 6
    assert len(survey(["octal:0.77", Game("0.77")])) == 1
    with pytest.raises(InputError, match="two different games"):
        survey([Member("mine", "kayles"), Member("mine", "0.07")])


def test_each_rule_file_has_its_own_neighbours():
    rules = "def moves(n):\n    from near import MOST\n    return range(max(0, n - MOST), n)"
    for folder, most in (("a", 1), ("b", 2)):
        Path(folder).mkdir()
        Path(folder, "rules.py").write_text(rules)
        Path(folder, "near.py").write_text("from far import *")
        Path(folder, "far.py").write_text(f"MOST = {most}")
    files = ["a/rules.py", "b/rules.py"]
    assert "value: 2" in command("solve", "a/rules.py 2 + b/rules.py 2", "--python").stdout
    assert losses(guessed(files, python=True)) == [[0, 2, 4, 6], [0, 3, 6]]
    Path("a/far.py").write_text("MOST = 3")
    assert losses(guessed(files, python=True)) == [[0, 4], [0, 3, 6]]


@pytest.mark.parametrize("owner", ["module", "class", "function"])
def test_what_is_set_on_a_module_a_class_or_a_function_counts(owner, monkeypatch):
    Path("settings.py").write_text("AMOUNTS = {5}\nclass Holder: pass\ndef holder(): pass")
    monkeypatch.syspath_prepend(".")
    monkeypatch.delitem(sys.modules, "settings", raising=False)
    module = importlib.import_module("settings")
    holder = {"module": module, "class": module.Holder, "function": module.holder}[owner]

    def take(n):
        return [n - k for k in holder.AMOUNTS if k <= n]

    for amounts, expected in (({1}, [0, 2, 4, 6]), ({1, 2}, [0, 3, 6])):
        holder.AMOUNTS = frozenset(amounts)
        assert losses(guessed([take], python=True)) == [expected]


def test_a_row_is_not_replaced_by_one_that_tells_less():
    rules = Path("rules.py")
    rules.write_text(example("take_some.py").read_text())
    survey([rules, "officers"], output=OUTPUT, limit=50_000)
    saved = OUTPUT.read_text()
    rules.unlink()
    rows = survey([rules, "officers"], output=OUTPUT, limit=10**8, time=1e-6)
    assert [row["status"] for row in rows] == ["error", "unsolved"]
    assert OUTPUT.read_text() == saved


def test_a_damaged_whole_line_is_not_taken_for_a_torn_one():
    survey(["kayles", "nim"], output=OUTPUT)
    OUTPUT.write_text(OUTPUT.read_text().removesuffix("}\n") + ",}\n")
    with pytest.raises(InputError, match="line 2"):
        load_survey(OUTPUT)
