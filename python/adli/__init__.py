"""Game records of chess and its kin, as Arrow tables, NumPy batches and Python objects.

Every function that reads games takes a path or several, of files or folders, and the `Options`.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from adli import _adli
from adli._adli import Batch, Diagnostic, Game, InputWarning, Move, Position, Table, __version__

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack

__all__ = [
    "Batch",
    "Diagnostic",
    "Game",
    "InputWarning",
    "Move",
    "Options",
    "Position",
    "Table",
    "__version__",
    "find",
    "games",
    "moves",
    "read",
    "tensors",
]

_Path = str | os.PathLike[str]
_Paths = _Path | Iterable[_Path]


class Options(TypedDict, total=False):
    """Which games to read, and how. Each means what the command's flag of that name does.

    where: take only the games that pass, as in 'white_elo >= 2500 and valid'.
    sample, seed: take a share of the games, such as 0.01, chosen by a hash of their text and the seed.
    limit: stop after this many games.
    rules: replay every game under this ruleset, a name or a file, whatever it declares.
    default_rules: the ruleset of games that declare none, in place of chess.
    rules_path: ruleset files, or folders of them, for names to find.
    threads: by default, one for each core.
    """

    where: str | None
    sample: float | None
    seed: int | None
    limit: int | None
    rules: _Path | None
    default_rules: _Path | None
    rules_path: _Paths | None
    threads: int | None


def games(paths: _Paths, *, columns: Sequence[str] | None = None, **options: Unpack[Options]) -> Table:
    """A row for each game, as an Arrow stream. `help(adli.Options)` lists the options."""
    return _adli.games(_adli.Scan(paths, **options), columns)


def moves(paths: _Paths, *, columns: Sequence[str] | None = None, **options: Unpack[Options]) -> Table:
    """A row for each ply of the main line, as an Arrow stream. `help(adli.Options)` lists the options."""
    return _adli.moves(_adli.Scan(paths, **options), columns)


def find(
    expression: str,
    paths: _Paths,
    *,
    columns: Sequence[str] | None = None,
    all: bool = False,
    variations: bool = False,
    **options: Unpack[Options],
) -> Table:
    """A row of the moves table for each game's first ply at which the expression holds, as an Arrow stream.

    `all` gives every such ply, and `variations` searches those too. `help(adli.Options)` lists the options.
    """
    return _adli.find(_adli.Scan(paths, **options), columns, expression, all, variations)


def tensors(
    paths: _Paths, *, batch_size: int = 4096, legal_moves: bool = False, **options: Unpack[Options]
) -> Iterator[dict[str, NDArray[Any]]]:
    """The position before each move of the main line, as NumPy arrays of `batch_size` rows. The last may have fewer.

    `board` is uint8 [n, ranks, files], with codes that index `Position.symbols`. `move` is int16 [n, 3]: from, to,
    and the code of the piece that a promotion or a drop makes. docs/python.md has the other arrays, and
    `help(adli.Options)` the options.
    """
    return _adli.Scan(paths, **options).tensors(batch_size, legal_moves)


def read(paths: _Paths, **options: Unpack[Options]) -> Iterator[Game]:
    """Each game, valid or not, in the order of the input. `help(adli.Options)` lists the options."""
    return _adli.Scan(paths, **options).read()
