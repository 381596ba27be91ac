from pathlib import Path

import pytest
from support import FIXTURES


@pytest.fixture(scope="session")
def large(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Games of chess that fill several of the chunks in which files are read."""
    path = tmp_path_factory.mktemp("large") / "large.pgn"
    text = (FIXTURES / "stats" / "blitz.pgn").read_bytes() + b"\n"
    path.write_bytes(text * (3_000_000 // len(text)))
    return path
