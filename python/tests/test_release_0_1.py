"""What release 0.1.0 wrote and offered still works.

That release made the files in `release_0_1`; never make them again with a later one.
"""

import ast
import functools
import inspect
import json
import shutil
from pathlib import Path

import pytest

import grundy
from grundy import Game, Member, grid, load_survey, survey

RELEASED = Path(__file__).with_name("release_0_1")
NAMES = [line for line in (RELEASED / "names.txt").read_text().splitlines() if line[0] != "#"]
OUTPUT = Path("rows.jsonl")
RULES = "MOST = 2\ndef moves(n):\n    return range(max(0, n - MOST), n)\n"


def odd_amounts(n: int) -> list[int]:
    return [n - k for k in (1, 3) if k <= n]


def surveyed() -> set[str]:
    """Runs the surveys that made `survey.jsonl`, and gives the games that were asked."""
    lines: list[str] = []
    Path("rules.py").write_text(RULES)
    built_in = ["kayles", "officers", Member("mine", "subtract:1,4"), Game("0.07")]
    own = [*grid("rules.py", MOST=[2, 3]), odd_amounts]
    survey([*built_in, *own], limit=500, output=OUTPUT, on_row=lines.append)
    survey(["bash:2", "rules.py"], "guess", ranges=range(40), output=OUTPUT, on_row=lines.append)
    return {json.loads(line)["game"] for line in lines}


def test_its_survey_file_opens_whole() -> None:
    saved = [json.loads(line) for line in (RELEASED / "survey.jsonl").read_text().splitlines()]
    assert list(load_survey(RELEASED / "survey.jsonl")) == saved
    assert len(saved) == 9
    surveyed()
    fresh = {row["game"]: row for row in load_survey(OUTPUT)}
    for row in saved:
        assert fresh[row["game"]].keys() >= row.keys()


def test_resuming_its_survey_asks_again_only_the_users_own_rules() -> None:
    shutil.copy(RELEASED / "survey.jsonl", OUTPUT)
    own = {"rules.py", "rules.py:MOST=2", "rules.py:MOST=3", "odd_amounts"}
    assert surveyed() == own
    assert surveyed() == set()
    rows = load_survey(OUTPUT)
    assert {row["game"] for row in rows if row.get("version") == grundy.__version__} == own
    assert len(rows) == 9


def test_a_row_of_its_compiler_gives_way_even_to_one_that_tells_less() -> None:
    shutil.copy(RELEASED / "survey.jsonl", OUTPUT)
    survey([odd_amounts], limit=1, output=OUTPUT)
    statuses = {row["game"]: row["status"] for row in load_survey(OUTPUT)}
    assert (statuses["odd_amounts"], statuses["rules.py:MOST=3"]) == ("unsolved", "solved")


@pytest.mark.parametrize("line", NAMES)
def test_its_names_and_arguments_remain(line: str) -> None:
    name, bracket, parameters = line.partition("(")
    name, _, base = name.partition(" < ")
    *owners, last = name.split(".")
    owner = functools.reduce(getattr, owners, grundy)
    if any(last in inspect.get_annotations(each) for each in getattr(owner, "__mro__", ())):
        return
    found = getattr(owner, last)
    assert owners or name in (*grundy.__all__, "__version__")
    if base:
        assert base in [each.__name__ for each in found.__mro__]
    if bracket:
        assert_takes(inspect.signature(found), parameters)


def assert_takes(signature: inspect.Signature, parameters: str) -> None:
    """Every call that the old parameters allowed still binds, and means the same."""
    old = ast.parse(f"def old({parameters}: ...").body[0].args
    positional = [each.arg for each in old.posonlyargs + old.args]
    keywords = {each.arg: each.arg for each in old.kwonlyargs}
    bound = signature.bind(*positional, **keywords).arguments
    assert all(bound[each.arg] == each.arg for each in old.args + old.kwonlyargs)
    signature.bind_partial(**{each.arg: None for each in old.args})
    if old.vararg:
        signature.bind(*positional, "more", "and more", **keywords)
    if old.kwarg:
        signature.bind(*positional, **keywords, any_other=None)
    defaults = [*zip(reversed(positional), reversed(old.defaults), strict=False)]
    for name, default in [*defaults, *zip(keywords, old.kw_defaults, strict=True)]:
        if default is not None and not isinstance(default, ast.Name):
            assert signature.parameters[name].default == ast.literal_eval(default)
