"""Games of functions in the text of a sum, where only a name says which is meant."""

import re
import weakref

from ._errors import InputError
from ._runner import Definition


class Name:
    """What one game of functions is called. It lives as long as the game."""

    def __init__(self, text: str, definition: Definition) -> None:
        self.text = text
        self._functions = definition.functions
        self._source = None if definition.python else definition.files[definition.path]

    def give_out(self) -> None:
        """From now on a text may mean this game."""
        _given_out.add(self)

    def means_the_same(self, other: "Name") -> bool:
        if self._source is None or other._source is None:
            return self._source == other._source and self._functions == other._functions
        return self._source == other._source


_given_out: "weakref.WeakSet[Name]" = weakref.WeakSet()


def refuse_other_games(text: str, own: Name | None) -> None:
    """Another game's name would be read as the `own` game, or as some file."""
    for name in list(_given_out):
        count = len(re.findall(rf"(?<![^\s+]){re.escape(name.text)}(?![^\s:])", text))
        if own is None or name.text != own.text:
            if count:
                raise InputError(
                    f"{name.text} is a game of functions, which only its own `solve` takes; "
                    f"a file of that name is ./{name.text}"
                )
        elif count > 1 and not own.means_the_same(name):
            raise InputError(
                f"two different games are called {name.text}, and a sum can hold only one game of "
                "functions; if one is meant, give it a `name`"
            )
