"""Opens the page of `convert --to html` in headless Chromium, and uses it as a reader would.

It must step through a game and its variations by key, click and touch, keep its place in the address,
show faults at their moves, fit a phone, print a booklet, log no error and make no request.
Usage: python viewer_browser.py PATH_TO_ADLI [CORPUS_DIR]
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

GAMES = Path(__file__).resolve().parents[2] / "fixtures" / "viewer.pgn"
MARKUP = ["<img src=x onerror=console.error(1)>", "</script><b>Not bold</b>"]
FAULTY = """Minutes

[White "Ash"] 1. e4 e5 (1... c5 2. Ke3) 2. Nf3 *

[White "Oak"] 1. h3e3 h10g8 2. h1g3 i10h10 *

[White "Bjørn Łódź"] 1. e4 *
"""
BOOK = ("1. e4 {" + "A long thought. " * 50 + "} e5 *\n\n") * 60
# Each key, and the moves that lead to the position which it must give.
KEYS = [
    ("ArrowRight", "e4"),
    ("ArrowRight", "e4 e5"),
    ("ArrowDown", "e4 c5"),
    ("ArrowRight", "e4 c5 Nf3"),
    ("ArrowDown", "e4 c5 c3"),
    ("End", "e4 c5 c3 d5"),
    ("ArrowRight", "e4 c5 c3 d5"),
    ("ArrowLeft", "e4 c5 c3"),
    ("ArrowLeft", "e4 c5"),
    ("ArrowDown", "e4 e6"),
    ("ArrowDown", "e4 e5"),
    ("End", "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#"),
    ("Home", ""),
]
# Where each piece is on the screen, in squares from the board's upper left corner.
PIECES_ON_SCREEN = """() => {
  const board = document.querySelector('#board .diagram > svg');
  const { left, top, width } = board.getBoundingClientRect();
  const line = pixels => Math.floor((pixels * board.viewBox.baseVal.width / width - 48) / 100);
  document.getAnimations().forEach(animation => animation.finish());
  return [...board.querySelectorAll('.piece')].map(piece => {
    const box = piece.getBoundingClientRect();
    return [line(box.top + box.height / 2 - top), line(box.left + box.width / 2 - left), piece.dataset.letter];
  }).sort().map(String);
}"""


class Reader:
    """A page in a browser, and all that has gone wrong with it."""

    def __init__(self, adli: str, browser: Browser, file: Path, faults: list[str], is_phone: bool = False) -> None:
        self.adli, self.faults = adli, faults
        width, height = (360, 740) if is_phone else (1280, 800)
        self.page: Page = browser.new_page(viewport={"width": width, "height": height}, has_touch=is_phone)
        self.page.on("console", lambda message: faults.append(f"console: {message.text}"))
        self.page.on("pageerror", lambda error: faults.append(f"error: {error}"))
        self.page.on("request", lambda request: faults.extend([] if request.is_navigation_request() else [request.url]))
        self.page.goto(file.as_uri())

    def expect(self, holds: bool, what: str) -> None:
        if not holds:
            self.faults.append(f"it is not so that {what}")

    def expect_board(self, moves: str, *options: str) -> None:
        """Holds the pieces on the screen to those that `adli show` prints."""
        command = [self.adli, "show", "--no-caption", "--moves", moves, *options]
        rows = re.findall(r"(?m)^ ?\d+ (.*)", subprocess.check_output(command, text=True))
        cells = [(y, x, cell) for y, row in enumerate(rows) for x, cell in enumerate(re.findall(r"[\w.]", row))]
        pieces = sorted(f"{y},{x},{letter}" for y, x, letter in cells if letter != ".")
        self.expect(self.page.evaluate(PIECES_ON_SCREEN) == pieces, f"the board shows `{moves}` {options}")

    def expect_fit(self) -> None:
        overflow = "({scrollWidth, scrollHeight}) => scrollWidth > innerWidth || scrollHeight > innerHeight"
        self.expect(not self.page.locator("html").evaluate(overflow), f"{self.page.url} fits the screen")


def on_a_desktop(reader: Reader) -> None:
    page = reader.page
    for key, moves in KEYS:
        page.keyboard.press(key)
        reader.expect_board(moves)
    reader.expect(all(text in page.inner_text("body") for text in MARKUP), "names and comments stay text")
    page.locator("#score").get_by_role("button", name="Qh5").click()
    reader.expect(page.locator("#board .arrow").count() == 2, "an arrow and a ring are drawn")
    page.click("#flip")
    reader.expect_board("e4 e5 Qh5", "--flip")
    page.keyboard.press("n")
    page.click("#end")
    reader.expect_board("h3e3 h10g8", "--rules", "xiangqi")
    page.keyboard.press("n")
    page.click("#forward")
    reader.expect(page.locator("#board .pocket svg").count() == 2, "each side holds a kind of piece")
    page.keyboard.press("n")
    reader.expect("Still here." in page.inner_text("#score"), "an invalid game keeps its text")
    page.keyboard.press("n")
    reader.expect(page.locator("#board").is_hidden(), "a game without rules has no board")
    page.fill("#search", "strom 1924")
    page.locator("#list button:visible").click()
    reader.expect_board("")
    reader.expect_fit()


def on_a_phone(reader: Reader) -> None:
    page = reader.page
    page.tap("#board", position={"x": 300, "y": 150})
    page.locator("#choices").get_by_role("button", name="c5").tap()
    reader.expect_board("e4 c5")
    touch = page.context.new_cdp_session(page)
    for kind, places in [("touchStart", [200]), ("touchMove", [250]), ("touchMove", [300]), ("touchEnd", [])]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 200} for x in places]})
    reader.expect_board("e4")
    reader.expect_fit()
    page.tap("#menu")
    page.locator("#list button").nth(1).tap()
    reader.expect_board("", "--rules", "xiangqi")
    reader.expect_fit()


def by_its_address(reader: Reader) -> None:
    page = reader.page
    for key in ["ArrowRight", "ArrowRight", "ArrowDown", "ArrowRight", "f"]:
        page.keyboard.press(key)
    page.reload()
    reader.expect_board("e4 c5 Nf3", "--flip")
    page.keyboard.press("n")
    page.go_back()
    reader.expect_board("e4 c5 Nf3", "--flip")
    page.go_back()
    reader.expect_board("")
    page.locator("#score").get_by_role("button", name="Qh5").click()
    for key in ["ArrowRight", " "]:
        page.keyboard.press(key)
    reader.expect_board("e4 e5 Qh5 Nc6 Bc4")


def with_faults(reader: Reader) -> None:
    page = reader.page
    marks = [page.locator(f"{part} .invalid").count() for part in ("#list", "#heading")]
    reader.expect(marks == [2, 1], "invalid games are marked in the list and in the heading")
    reader.expect("Ke3" in page.inner_text("#score .variation .error"), "a variation has its own error")
    page.keyboard.press("n")
    reader.expect("replays under xiangqi" in page.inner_text("#score .error"), "an error has its advice")
    reader.expect("Minutes" in page.inner_text("#warnings"), "the page has the run's warnings")
    page.fill("#search", "bjorn lodz")
    reader.expect(page.locator("#list button:visible").count() == 1, "a search for plain letters finds others")


def in_a_long_book(reader: Reader) -> None:
    page = reader.page
    page.goto(page.url + "#50-1")
    page.wait_for_selector("#score [aria-current]")
    lines = page.locator("#score .comment").evaluate("""comment => {
      const end = document.querySelector('#notes').getBoundingClientRect().bottom;
      return (end - comment.getBoundingClientRect().top) / parseFloat(getComputedStyle(comment).lineHeight);
    }""")
    reader.expect(lines >= 9, f"a comment has nine lines on a phone, and not {lines}")
    page.tap("#menu")
    box = page.locator("#list [aria-current]").bounding_box()
    reader.expect(box is not None and 0 < box["y"] < 700, "the list opens at the game in hand")


def from_an_index(reader: Reader) -> None:
    reader.page.get_by_role("link", name="Games 41 to 60").click()
    reader.page.wait_for_selector("#list li", state="attached")
    reader.expect(reader.page.inner_text("#count") == "20 games", "an index leads to its pages")


def in_print(reader: Reader) -> None:
    page = reader.page
    page.evaluate("""addEventListener('beforeprint', () => {
      window.printed = ['article', 'figure'].map(name => document.querySelectorAll(`#booklet ${name}`).length);
    })""")
    reader.expect(page.pdf().startswith(b"%PDF"), "the page prints")
    reader.expect(page.evaluate("window.printed") == [5, 6], "the booklet has each game, and its diagrams")


def to_every_end(reader: Reader) -> None:
    for _ in range(min(reader.page.locator("#list li").count(), 30)):
        reader.page.keyboard.press("End")
        reader.expect_fit()
        reader.page.keyboard.press("n")


def main() -> None:
    adli = sys.argv[1]
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("chromium is not on PATH")
    faults: list[str] = []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, file = playwright.chromium.launch(executable_path=chromium), Path(scratch, "games.html")
        subprocess.run([adli, "convert", "--quiet", GAMES, "-o", file], check=True)
        on_a_desktop(Reader(adli, browser, file, faults))
        on_a_phone(Reader(adli, browser, file, faults, is_phone=True))
        in_print(Reader(adli, browser, file, faults))
        by_its_address(Reader(adli, browser, file, faults))
        convert = [adli, "convert", "--quiet", "-o", str(file)]
        subprocess.run(convert, input=FAULTY.encode(), check=True)
        with_faults(Reader(adli, browser, file, faults))
        subprocess.run(convert, input=BOOK.encode(), check=True)
        in_a_long_book(Reader(adli, browser, file, faults, is_phone=True))
        subprocess.run([*convert, "--split-size", "40"], input=BOOK.encode(), check=True)
        from_an_index(Reader(adli, browser, file, faults, is_phone=True))
        if len(sys.argv) > 2:
            games = Path(sys.argv[2], "chessbase", "GamesWithVariations.pgn")
            subprocess.run([adli, "convert", "--quiet", games, "-o", file], check=True)
            to_every_end(Reader(adli, browser, file, faults, is_phone=True))
    if faults:
        sys.exit("\n".join(faults))
    print("the page steps, fits and prints")


if __name__ == "__main__":
    main()
