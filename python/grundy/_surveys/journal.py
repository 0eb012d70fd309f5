"""A survey's JSON Lines file: appended to as rows come, and read to resume."""

import contextlib
import json
import os
import stat
import sys
import warnings
from collections.abc import Mapping
from typing import Any, BinaryIO, Self

from .._errors import InputError

_ASKED = ("game", "question", "ranges", "outcome_only", "misere")
_OPENING = b'{"game"'
# Windows lets nobody else read what is locked, so its lock is on a byte far past the rows.
_LOCKED_BYTE = 1 << 40


def key(row: Mapping[str, Any]) -> str:
    """Rows with one key answer the same question, and the later replaces the earlier."""
    return "\0".join([str(row[field]) for field in _ASKED])


class Journal:
    """The latest row for each key. With no path, rows are only kept in memory."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self.rows: dict[str, str] = {}
        self._path = path
        self._file: BinaryIO | None = None
        self._has_replaced = False

    def read(self) -> Self:
        """Reads the file, and leaves it as it is."""
        with self._open("rb") as file:
            self._read(file)
        return self

    def __enter__(self) -> Self:
        if self._path is None:
            return self
        with contextlib.ExitStack() as stack:
            file = stack.enter_context(self._open("a+b"))
            self._lock(file)
            file.seek(0)
            length, ends_line = self._read(file)
            file.truncate(length)
            file.write(b"" if ends_line else b"\n")
            self._file = file
            stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        if self._file is not None:
            with self._file:
                if self._has_replaced:
                    self._compact()

    def add(self, rows: list[tuple[str, str]]) -> None:
        """Appends each row that is news, given with its key."""
        news = [(key, line) for key, line in rows if self.rows.get(key) != line]
        if self._file is not None:
            self._file.write("".join(f"{line}\n" for _, line in news).encode())
            self._file.flush()
        for key, line in news:
            self._keep(key, line)

    def _keep(self, key: str, line: str) -> None:
        self._has_replaced |= key in self.rows
        self.rows[key] = line

    def _open(self, mode: str) -> BinaryIO:
        path = self._path or ""
        if os.path.exists(path) and not os.path.isfile(path):
            raise InputError(f"cannot keep a survey in {path}: it is not a plain file")
        try:
            return open(path, mode)  # type: ignore[return-value]
        except OSError as error:
            raise InputError(f"cannot open {path}: {error.strerror}") from None

    def _lock(self, file: BinaryIO) -> None:
        try:
            _try_lock(file)
        except BlockingIOError:
            raise InputError(f"another survey is writing to {self._path}") from None
        except OSError as error:
            # Some network file systems have no locks.
            warnings.warn(
                f"{self._path} cannot be locked ({error.strerror}), so take care that no "
                "other survey writes to it at the same time",
                stacklevel=1,
            )

    def _read(self, file: BinaryIO) -> tuple[int, bool]:
        """How many bytes hold whole rows, and whether they end with a line break."""
        offset, length, ends_line, torn = 0, 0, True, None
        for number, line in enumerate(file, 1):
            offset += len(line)
            if not (text := line.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n\0")):
                continue
            if torn is not None:
                raise self._foreign(torn)
            try:
                row = json.loads(decoded := text.decode())
            except (ValueError, RecursionError):
                is_whole = text.endswith(b"}") and line.endswith(b"\n")
                if is_whole or not self._may_be_torn(text):
                    raise self._foreign(number) from None
                torn = number
                continue
            if not _is_row(row):
                raise self._foreign(number)
            self._keep(key(row), decoded)
            length, ends_line = offset, line.endswith(b"\n")
        return length, ends_line

    def _may_be_torn(self, text: bytes) -> bool:
        """Whether this is the start of one row, and no more, in a file that is ours."""
        with contextlib.suppress(ValueError, RecursionError):
            json.JSONDecoder().raw_decode(text.decode(errors="replace"))
            return False
        return text.startswith(b"{") and (
            bool(self.rows) or _OPENING.startswith(text[: len(_OPENING)])
        )

    def _foreign(self, number: int) -> InputError:
        return InputError(f"{self._path}, line {number}: this is no row of a survey, in UTF-8 JSON")

    def _compact(self) -> None:
        """Drops the replaced rows, so that any reader finds each game once."""
        target = os.path.realpath(self._path or "")
        draft = f"{target}.{os.getpid()}.tmp"
        try:
            with open(draft, "x", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{line}\n" for line in self.rows.values())
                file.flush()
                os.fsync(file.fileno())
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            if sys.platform == "win32" and self._file is not None:
                self._file.close()
                # Windows replaces no file that another has open. The later rows count anyway.
                with contextlib.suppress(PermissionError):
                    os.replace(draft, target)
            else:
                os.replace(draft, target)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.remove(draft)


def _try_lock(file: BinaryIO) -> None:
    """Holds the file until it is closed. Raises `BlockingIOError` if another survey does."""
    if sys.platform == "win32":
        import msvcrt

        file.seek(_LOCKED_BYTE)
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _is_row(row: object) -> bool:
    if not isinstance(row, dict) or not row.keys() >= {*_ASKED, "status", "rules", "budget"}:
        return False
    budget = row["budget"]
    return (
        row["status"] in ("solved", "unsolved", "error")
        and isinstance(budget, dict)
        and all(isinstance(limit, int | float | None) for limit in budget.values())
    )
