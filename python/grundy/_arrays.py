"""Tables as NumPy arrays. NumPy is imported late, so that the command starts without it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Builder:
    """Takes a table from the native module, a piece at a time."""

    def __init__(self) -> None:
        import numpy

        self._numpy = numpy

    def begin(self, shape: list[int], has_values: bool, missing: int) -> None:
        """The shape is empty if the game lists its own positions. `missing` marks a gap."""
        self._shape, self._missing = shape, missing
        self._cells = self._numpy.empty(math.prod(shape), "int64" if has_values else "int8")
        self._count = 0
        self._has_gaps = False
        self._large: list[tuple[int, int]] = []

    def advance(self, count: int, has_gaps: bool, large: list[tuple[int, int]]) -> NDArray[Any]:
        """The next cells, to be filled before any other call."""
        start, self._count = self._count, self._count + count
        if self._count > len(self._cells):
            self._cells.resize(self._count, refcheck=False)
        self._has_gaps = has_gaps
        self._large += large
        return self._cells[start : self._count]

    def array(self) -> NDArray[Any]:
        """Masked wherever there is no position or no value."""
        cells: NDArray[Any] = self._cells if self._shape else self._cells[: self._count]
        cells[self._count :] = self._missing
        gaps = cells == self._missing if self._has_gaps or self._count < len(cells) else None
        if self._large:
            cells = cells.astype(object)
            for index, value in self._large:
                cells[index] = value
        if gaps is not None:
            cells = self._numpy.ma.MaskedArray(cells, gaps, fill_value=self._missing)
        return cells.reshape(self._shape or self._count)
