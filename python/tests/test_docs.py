"""The manual's examples run."""

import re
from pathlib import Path

import pytest
from support import FIXTURES, ROOT, command


def test_the_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    command("convert", FIXTURES / "stats" / "blitz.pgn", "-o", "games.pgn.zst")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
    assert len(blocks) > 3
    exec("\n".join(blocks), {})
