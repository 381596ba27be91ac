"""Opens each HTML report in headless Chromium, at desktop and phone widths.

A page must log no error, make no request, name its files, sort its tables, fold its trees, and lead from their
lines to games.
Nothing may be off the screen without a cue.
Usage: python report_browser.py PATH_TO_ADLI [CORPUS_DIR]
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
REPORTS = ["summary", "players", "crosstable", "openings", "pieces", "match", "accuracy", "clocks", "ratings"]
QUESTIONS = {report: ["--report", report] for report in REPORTS} | {"player": ["--player", "Player, A"]}
CLUB = str(FIXTURES / "stats" / "club.pgn")
REPERTOIRE = str(FIXTURES / "player" / "repertoire.pgn")
# Pages that need files of their own.
EVENTS = {
    "swiss": ["--report", "crosstable", str(FIXTURES / "stats" / "open.pgn")],
    "repertoire": ["--report", "repertoire", "--repertoire", REPERTOIRE, str(FIXTURES / "stats" / "match.pgn"), CLUB],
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


def faults_of_tree(page: Page, adli: str, folder: Path) -> Iterator[str]:
    """On a phone, of a tree that is cut short."""
    page.set_viewport_size({"width": 360, "height": 740})
    row = page.locator(".tree tbody tr", has_text="1. e4")
    if not page.locator(".tree tbody tr", has_text="other").count():
        yield "the tree has no row for the other moves"
    page.locator(".scroll").evaluate("frame => frame.scrollLeft = frame.scrollWidth")
    box = row.locator(".name").bounding_box()
    if box is None or box["x"] < 0:
        yield "a move scrolls away from its figures"
    row.locator("a").click()
    moment = page.frame_locator("dialog iframe").locator("#moment")
    opening = moment.inner_text()
    page.frame_locator("dialog iframe").locator("#forward").click()
    if "e4" not in opening or moment.inner_text() == opening:
        yield "a line's games do not open at its position and go on"
    _, *words = shlex.split(page.locator("dialog code").text_content() or "")
    subprocess.run([adli, *words, "--quiet"], cwd=folder, check=True)
    if (folder / "line.pgn").read_text().count("{match}") != int(row.locator("a").inner_text()):
        yield "a line's command does not give its games"
    page.go_back()
    page.locator("dialog").wait_for(state="hidden")


def faults_of_summary(page: Page) -> Iterator[str]:
    """Of one with a table that is cut short."""
    if re.search(r"(?i)\bvalid|\bplies", page.inner_text("dl") + page.inner_text(".cards")):
        yield "it counts valid games or plies"
    if "0" in page.locator(".bars td").all_inner_texts():
        yield "it has a row of zeros"
    page.locator("th.number button").first.click()
    if "partial" not in page.inner_text(".cards"):
        yield "the sort of a shortened table does not say that it is partial"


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
        if page.locator("img").count() or MARKUP not in page.inner_text("body"):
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
        shutil.copy(CLUB, scratch)
        page, file = browser.new_page(), Path(scratch, "page.html")
        command = [sys.argv[1], "stats", "--quiet", "club.pgn", "-o", str(file)]
        subprocess.run([*command, "--report", "openings", "--top", "4"], cwd=scratch, check=True)
        page.goto(file.as_uri())
        faults += faults_of_tree(page, str(Path(sys.argv[1]).resolve()), Path(scratch))
        subprocess.run([*command, "--by", "white", "--top", "2", "--where", 'result != "*"'], cwd=scratch, check=True)
        page.goto(file.as_uri())
        faults += faults_of_summary(page)
    if faults:
        sys.exit("\n".join(faults))
    print(f"{2 * len(QUESTIONS) + len(events)} pages open cleanly")


if __name__ == "__main__":
    main()
