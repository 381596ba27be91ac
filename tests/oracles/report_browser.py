"""Opens each HTML report in headless Chromium, at desktop and phone widths.

A page must log no error, make no request, name its files, sort its tables and fold its trees.
Nothing may be off the screen without a cue.
Usage: python report_browser.py PATH_TO_ADLI [CORPUS_DIR]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
REPORTS = ["summary", "players", "crosstable", "openings", "pieces", "match", "accuracy", "clocks", "ratings"]
QUESTIONS = {report: ["--report", report] for report in REPORTS} | {"player": ["--player", "Player, A"]}
# Pages that only a file of one event gives.
EVENTS = {
    "swiss": ["--report", "crosstable", str(FIXTURES / "stats" / "open.pgn")],
    "sprt": ["--report", "match", "--sprt", "0,5", str(FIXTURES / "stats" / "match.pgn")],
}
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
CUES_ARE_RIGHT = """() => [...document.querySelectorAll(".scroll")].every(
    frame => frame.scrollWidth > frame.clientWidth + 1 === frame.previousElementSibling.checkVisibility())"""
MARKUP = "<img src=x onerror=console.error(2)>"


def sorts(page: Page) -> bool:
    """Whether three clicks on a column of numbers give falling order, rising order, and the first order."""
    table = page.locator("table.sortable").first
    # The first such column whose values differ.
    for title in table.locator("th.number").all():
        cells = table.locator(f"tbody td:nth-child({title.evaluate('title => title.cellIndex') + 1})[data-number]")
        if len(set(cells.all_inner_texts())) > 1:
            break
    orders = []
    for _ in range(4):
        orders.append(cells.evaluate_all("cells => cells.map(cell => Number(cell.dataset.number))"))
        title.locator("button").click()
    first = orders[0]
    return len(set(first)) > 1 and orders[1:] == [sorted(first, reverse=True), sorted(first), first]


def folds(page: Page) -> bool:
    """Whether a click on a tree's root hides the rows below it, and another brings them back with their bars."""
    tree = page.locator("table.tree").first
    bars = []
    for _ in range(3):
        bars.append(tree.locator(".results:visible").count())
        tree.locator("tbody button").first.click()
    return bars[0] == bars[2] > bars[1] > 0


def faults_of(browser: Browser, file: Path, is_markup: bool) -> list[str]:
    faults: list[str] = []
    page = browser.new_page()
    page.on("console", lambda message: faults.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: faults.append(f"error: {error}"))
    page.on("request", lambda request: faults.extend({request.url} - {file.as_uri()}))
    page.goto(file.as_uri())
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append(f"it is wider than {width} pixels")
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        if not page.evaluate(CUES_ARE_RIGHT):
            faults.append(f"at {width} pixels, a cue to scroll is missing or needless")
        if width > 1000 and file.stem.startswith("real") and page.locator(".cue:visible").count():
            faults.append("an event's crosstable does not fit a desktop")
    if ".pgn" not in page.inner_text(".source"):
        faults.append("it does not name its files")
    if is_markup:
        if page.locator("img").count() or page.locator("script").count() != 1 or MARKUP not in page.inner_text("body"):
            faults.append("a name did not stay text")
    elif file.stem != "openings" and not sorts(page):
        faults.append("its table does not sort")
    elif file.stem in ("openings", "player") and not folds(page):
        faults.append("its tree does not fold")
    if not is_markup and file.stem in ("summary", "openings", "player") and not page.locator("figure svg").count():
        faults.append("it has no diagram")
    page.close()
    return faults


def main() -> None:
    games = [*(FIXTURES / "stats" / f"{name}.pgn" for name in ("club", "match", "blitz")), FIXTURES / "historic.pgn"]
    events = dict(EVENTS)
    if len(sys.argv) > 2:
        for name in ("otb-tatasteel22", "otb-scarborough-2001"):
            events[f"real-{name}"] = ["--report", "crosstable", str(Path(sys.argv[2], "bulk", f"{name}.pgn"))]
        games += [Path(sys.argv[2], "bulk", name) for name in ("twic1599.pgn", "lichess-db-1000k.pgn")]
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("chromium is not on PATH")
    faults = []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        for name, question in QUESTIONS.items():
            file = Path(scratch, f"{name}.html")
            command = [sys.argv[1], "stats", "--quiet", "-o", str(file)]
            subprocess.run([*command, *question, *games, *(["--by", "year"] if name == "summary" else [])], check=True)
            faults += [f"{name}: {fault}" for fault in faults_of(browser, file, is_markup=False)]
            question = ["--player", MARKUP] if name == "player" else [*question, "--by", "white"]
            subprocess.run([*command, *question, FIXTURES / "stats" / "markup.pgn"], check=True)
            faults += [f"{name} of markup: {fault}" for fault in faults_of(browser, file, is_markup=True)]
        for name, question in events.items():
            file = Path(scratch, f"{name}.html")
            subprocess.run([sys.argv[1], "stats", "--quiet", "-o", file, *question], check=True)
            faults += [f"{name}: {fault}" for fault in faults_of(browser, file, is_markup=False)]
    if faults:
        sys.exit("\n".join(faults))
    print(f"{2 * len(QUESTIONS) + len(events)} pages open cleanly")


if __name__ == "__main__":
    main()
