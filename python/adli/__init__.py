"""Game records of chess and its kin, as Arrow tables, NumPy batches and Python objects.

Every function that reads games takes a path or several, of files or folders, and the `Options`.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from adli import _adli
from adli._adli import Batch, Diagnostic, Game, InputWarning, Move, Position, Table, __version__

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack

__all__ = [
    "Batch",
    "Diagnostic",
    "Fixed",
    "Game",
    "InputWarning",
    "Move",
    "Options",
    "Position",
    "Remark",
    "Solved",
    "Table",
    "__version__",
    "analyse",
    "find",
    "fix",
    "games",
    "moves",
    "read",
    "solve",
    "stats",
    "tensors",
]

_Path = str | os.PathLike[str]
_Paths = _Path | Iterable[_Path]


class Options(TypedDict, total=False):
    """Which games to read, and how. Each means what the command's flag of that name does.

    where: take only the games that pass, as in 'white_elo >= 2500 and valid'.
    sample, seed: take a share of the games, such as 0.01, chosen by a hash of their text and the seed.
    limit: stop after this many games.
    player: take one player's games, by a name or several spellings, and add the fields side, opponent and score.
    aliases: replace names first, by a CSV of from,to or Scid's spelling file.
    openings: name openings by position, from tables or folders of them; "eco" is the built-in one.
    repertoire: files of prepared lines, which add the fields repertoire_ply, left_by, left_with and prepared.
    from_format: the format of text input, such as "csv" or "book"; the flag is --from.
    from_columns: which column of a table is which, as in "white=Weiss,movetext=Partie".
    from_letters, from_notation: the language of the piece letters; "algebraic" or "descriptive".
    encoding: such as "gbk" or "koi8-r".
    rules: replay every game under this ruleset, a name or a file, whatever it declares.
    default_rules: the ruleset of games that declare none, in place of chess.
    rules_path: ruleset files, or folders of them, for names to find.
    threads: by default, one for each core.
    """

    where: str | None
    sample: float | None
    seed: int | None
    limit: int | None
    player: str | Sequence[str] | None
    aliases: _Path | None
    openings: _Paths | None
    repertoire: _Paths | None
    from_format: str | None
    from_columns: str | None
    from_letters: str | None
    from_notation: str | None
    encoding: str | None
    rules: _Path | None
    default_rules: _Path | None
    rules_path: _Paths | None
    threads: int | None


class Remark(TypedDict):
    """A change that `fix` has made, or a game that it has left invalid or untouched. The place is in the input."""

    file: str
    line: int
    column: int
    is_change: bool
    message: str


class Fixed(TypedDict):
    """What `fix` has come to. `guesses` counts the changes that guess at a move, and `invalid` the games left so."""

    games: int
    repaired: int
    changes: int
    guesses: int
    invalid: int
    remarks: list[Remark]
    pgn: bytes | None


class Solved(TypedDict):
    """What a problem comes to, as in `adli solve --format jsonl`. `keys` are in UCI, and `line` is in SAN."""

    file: str
    game: int
    id: str | None
    ruleset: str | None
    fen: str | None
    stipulation: str | None
    result: str | None
    moves: int | None
    keys: list[str]
    line: list[str]
    verdict: str | None
    reason: str | None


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


def analyse(
    paths: _Paths,
    *,
    engine: _Path = "stockfish",
    nodes: int | None = None,
    depth: int | None = None,
    movetime: int | None = None,
    engine_options: Mapping[str, str | int | bool] | None = None,
    **options: Unpack[Options],
) -> Iterator[Game]:
    """Each game with a UCI engine's scores, and a better line for each bad move, in the order of the input.

    Each move gets `nodes`, by default 200,000; or else `depth` plies, or `movetime` milliseconds. `threads` is the
    number of engines. A game that cannot be analysed comes as it was, with an `InputWarning`.
    `help(adli.Options)` lists the other options.
    """
    settings = [
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in (engine_options or {}).items()
    ]
    return _adli.analyse(_adli.Scan(paths, **options), engine, nodes, depth, movetime, settings)


def fix(paths: _Paths, output: _Path | None = None, *, guess: bool = False, **options: Unpack[Options]) -> Fixed:
    """Repairs what can be repaired, and leaves all else byte for byte.

    The games go to `output`, whole or not at all, or else to the result's `pgn`. `guess` also restores mistyped,
    swapped and missing moves and a wrong result, where the replay shows how.
    `help(adli.Options)` lists the options.
    """
    return _adli.fix(_adli.Scan(paths, **options), output, guess)


def stats(
    paths: _Paths,
    *,
    report: str | None = None,
    by: str | Sequence[str] | None = None,
    depth: int | None = None,
    root: str | None = None,
    tiebreaks: Sequence[str] = (),
    points: tuple[float, float, float] | None = None,
    anchors: Mapping[str, float] | None = None,
    sprt: tuple[float, float] | None = None,
    sort: str | None = None,
    min_games: int = 0,
    top: int | None = None,
    max_rows: int | None = None,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """A report, as `adli stats --format json` gives it. A table is a list of dicts, which a data frame takes as it is.

    Each argument means what the flag of that name does. `help(adli.Options)` lists the other options.
    """
    scan = _adli.Scan(paths, **options)
    ratings = [f"{name}={rating}" for name, rating in (anchors or {}).items()]
    bounds = None if sprt is None else ",".join(map(str, sprt))
    fields = by if by is None or isinstance(by, str) else ",".join(by)
    scoring = None if points is None else ",".join(map(str, points))
    return _adli.stats(
        scan, report, fields, depth, root, tiebreaks, scoring, ratings, bounds, sort, min_games, top, max_rows
    )


def solve(
    paths: _Paths,
    *,
    moves: int | None = None,
    mate: bool = False,
    max_nodes: int | None = None,
    max_memory: int | None = None,
    **options: Unpack[Options],
) -> Iterator[Solved]:
    """Proves the starting position of each record, in the order of the input.

    The side to move is to win in `moves`, or else as the record stipulates; with `mate`, only checkmate will do. Each
    problem may take `max_nodes` positions and `max_memory` bytes. `help(adli.Options)` lists the other options.
    """
    return _adli.solve(_adli.Scan(paths, **options), moves, mate, max_nodes, max_memory)
