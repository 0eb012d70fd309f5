"""All that the package offers."""

from ._answers import (
    Answer,
    Check,
    GameInfo,
    Guess,
    Move,
    Periodicity,
    Quotient,
    Record,
    Row,
    Solution,
    Summary,
)
from ._errors import GrundyError, InputError, LimitError, RuleError
from ._game import Game
from ._helpers import Score, Sum, v2, xor
from ._limits import Limits
from ._native import VERSION, factors, nim_mul, zeckendorf
from ._pictures import Picture
from ._questions import games, nimber, solve
from ._surveys.families import Member, grid, octal_codes, subtraction_sets
from ._surveys.results import Survey, load_survey
from ._surveys.run import survey

__version__ = VERSION

__all__ = [
    "Answer",
    "Check",
    "Game",
    "GameInfo",
    "GrundyError",
    "Guess",
    "InputError",
    "LimitError",
    "Limits",
    "Member",
    "Move",
    "Periodicity",
    "Picture",
    "Quotient",
    "Record",
    "Row",
    "RuleError",
    "Score",
    "Solution",
    "Sum",
    "Summary",
    "Survey",
    "factors",
    "games",
    "grid",
    "load_survey",
    "nim_mul",
    "nimber",
    "octal_codes",
    "solve",
    "subtraction_sets",
    "survey",
    "v2",
    "xor",
    "zeckendorf",
]
