"""Bad input raises an ordinary exception with the command's message, and what is left out earns a warning."""

import gzip
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import adli
import duckdb
import polars
import pyarrow
import pytest
from support import FIXTURES, HISTORIC, command

GAME = '[Event "A"]\n\n1. e4 e5 *\n\n'
DAMAGED = {
    "prose.txt": b"Nothing here is a game.\n",
    "binary.pgn": bytes(range(256)) * 8,
    "cut.pgn.gz": gzip.compress(GAME.encode() * 1000)[:-20],
    "cut.parquet": b"PAR1 and no more",
    "cut.json": b'[{"tags": {}, "moves": []}, {"tags": ',
}
READERS: list[Callable[..., Iterable[object]]] = [adli.games, adli.moves, adli.tensors, adli.read]


def message(*words: str | Path) -> str:
    done = command(*words, "--quiet")
    assert done.returncode == 2
    return done.stderr.removeprefix("error: ").rstrip("\n")


@pytest.mark.filterwarnings("ignore::adli.InputWarning")
@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file(name: str, tmp_path: Path) -> None:
    (path := tmp_path / name).write_bytes(DAMAGED[name])
    # The library names its own option where the command names a flag.
    want = message("convert", path).replace("--from book", 'from_format="book"')
    for reader in READERS:
        with pytest.raises(OSError) as raised:
            list(reader(path))
        assert str(raised.value) == want
    consumers: list[Callable[[adli.Table], object]] = [
        pyarrow.table,
        polars.DataFrame,
        lambda table: duckdb.from_arrow(table).fetchall(),
    ]
    for consume in consumers:
        with pytest.raises(Exception) as wrapped:
            consume(adli.games(path))
        assert want in str(wrapped.value)


def test_a_missing_file_is_reported_at_once() -> None:
    for reader in READERS:
        with pytest.raises(FileNotFoundError) as raised:
            reader([HISTORIC, "missing.pgn"])
        assert str(raised.value) == message("convert", "missing.pgn")


@pytest.mark.parametrize(
    ("option", "value"), [("where", "plys > 40"), ("columns", ["wite"]), ("columns", ["fen"]), ("rules", "shatrang")]
)
def test_a_bad_option(option: str, value: Any) -> None:  # noqa: ANN401
    with pytest.raises(ValueError) as raised:
        adli.games(HISTORIC, **{option: value})
    word = value[0] if option == "columns" else value
    with_flags = message("convert", HISTORIC, "--to", "csv", f"--{option}", word)
    assert str(raised.value) == with_flags.removeprefix("--").replace("--table moves", 'table="moves"')


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        ('find("mat", path)', ValueError, "did you mean `mate`"),
        ("games([])", ValueError, "empty"),
        ("games(path, columns=[])", ValueError, "columns"),
        ('games(path, columns="white")', TypeError, "str"),
        ("games(path, sample=2)", ValueError, "from 0 to 1"),
        ('games(path, sample=float("nan"))', ValueError, "from 0 to 1"),
        ("games(path, seed=1)", ValueError, "sample"),
        ("games(path, threads=0)", ValueError, "at least 1"),
        ("games(path, limit=-1)", ValueError, "at least 0"),
        ("games(path, limit=2**70)", ValueError, "too large"),
        ("games(path, colums=[])", TypeError, "colums"),
        ("games(7)", TypeError, "int"),
        ('games(__import__("io").StringIO())', TypeError, "open file"),
        ("tensors(path, batch_size=0)", ValueError, "at least 1"),
        ('Position("8/8")', ValueError, "rank"),
        ('Position(rules="missing.toml")', FileNotFoundError, "missing.toml"),
        ('Position().play("e5")', ValueError, "e5"),
        ('Position().play("")', ValueError, "move"),
    ],
)
def test_a_bad_argument(call: str, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        eval(call, vars(adli) | {"path": HISTORIC})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"A title\n\n{GAME}".encode(), "a.pgn:1:1: `A title` is outside any game"),
        (f"A \x1b[2J title\n\n{GAME}".encode(), "`A \ufffd"),
        ('[White "Réti, Richard"]\n\n1. Nf3 *'.encode("cp1252"), "a.pgn:1: this is not UTF-8"),
        (b"1. e4 e5 2. Ke3 *", "1 invalid game gave only the moves that could be played"),
    ],
)
def test_what_is_left_out_or_guessed_earns_a_warning(text: bytes, words: str, tmp_path: Path) -> None:
    (path := tmp_path / "a.pgn").write_bytes(text)
    readers: list[Callable[[], object]] = [
        lambda: list(adli.tensors(path)),
        lambda: polars.DataFrame(adli.moves(path)),
        lambda: duckdb.from_arrow(adli.moves(path)).fetchall(),
    ]
    for read in readers:
        with pytest.warns(adli.InputWarning, match=words):
            read()


def test_a_change_to_utf16_is_an_error(tmp_path: Path) -> None:
    (path := tmp_path / "a.pgn").write_bytes(GAME.encode() * 500 + GAME.encode("utf-16"))
    with pytest.raises(OSError, match="changes to or from UTF-16"):
        list(adli.games(path))


def test_a_misspelt_ruleset_in_a_filter_earns_a_warning() -> None:
    with pytest.warns(adli.InputWarning, match="did you mean `shatranj`"):
        assert not list(adli.read(HISTORIC, where='ruleset == "shatrang"'))


def test_every_quirk_can_be_read() -> None:
    paths = sorted((FIXTURES / "quirks").glob("*.pgn"))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", adli.InputWarning)
        plies = sum(len(game.moves) for game in adli.read(paths))
        assert plies == pyarrow.table(adli.moves(paths)).num_rows > len(paths)
        assert plies == sum(len(batch["board"]) for path in paths for batch in adli.tensors(path))
