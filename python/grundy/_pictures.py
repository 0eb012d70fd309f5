"""Pictures, for notebooks and files."""

import os

from ._errors import GrundyError, InputError
from ._native import Drawing


class _Rendered:
    """A drawing in all its forms, which unlike the native one can be pickled."""

    def __init__(self, drawing: "Drawing | _Rendered") -> None:
        self._svg: str = drawing.svg()
        self._dot: str | None = drawing.dot()
        self._text: str = drawing.text()
        self._png: bytes | GrundyError
        try:
            self._png = drawing.png()
        except GrundyError as error:
            self._png = error

    def svg(self) -> str:
        return self._svg

    def png(self) -> bytes:
        if isinstance(self._png, GrundyError):
            raise self._png
        return self._png

    def dot(self) -> str | None:
        return self._dot

    def text(self) -> str:
        return self._text


class Picture:
    """A plot or a graph of positions. A notebook shows it inline, and `print` draws it in text."""

    def __init__(self, drawing: Drawing | _Rendered) -> None:
        self._drawing = drawing

    def svg(self) -> str:
        """The picture as an SVG document."""
        return self._drawing.svg()

    def png(self) -> bytes:
        """The picture as a PNG file."""
        return self._drawing.png()

    def dot(self) -> str:
        """A graph of positions in Graphviz's language."""
        if (dot := self._drawing.dot()) is None:
            raise InputError("only a graph of positions has a DOT form")
        return dot

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .svg or .png file, or for a graph also .dot."""
        match os.path.splitext(path)[1].lower():
            case ".svg":
                content = self.svg().encode()
            case ".png":
                content = self.png()
            case ".dot" | ".gv":
                content = self.dot().encode()
            case _:
                raise InputError(f"cannot tell the format of {path}: expected .svg, .png or .dot")
        with open(path, "wb") as file:
            file.write(content)

    def __reduce__(self) -> tuple[type["Picture"], tuple[_Rendered]]:
        return Picture, (_Rendered(self._drawing),)

    def __repr__(self) -> str:
        return self._drawing.text().rstrip("\n")

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_png_(self) -> bytes:
        return self.png()
