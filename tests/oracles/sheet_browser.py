"""Opens the sheets of `find` and `solve` in headless Chromium.

A sheet must fit a desktop and a phone, hide each answer until it is asked for, print the answers on
a later page than any diagram, log no error and make no request.
Usage: python sheet_browser.py PATH_TO_ADLI
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
# The arguments, how many diagrams they give, and words of the first task and of its answer.
SHEETS = [
    (["find", "ply == 4", FIXTURES / "stats" / "blitz.pgn"], 3, "White to move", "Nxe5"),
    (["solve", FIXTURES / "problems" / "dilaram.pgn"], 1, "White to mate in 6", "Rh8+ mates in 6"),
]


def faults_of(browser: Browser, file: Path, diagrams: int, task: str, answer: str) -> list[str]:
    faults: list[str] = []
    page = browser.new_page()
    page.on("console", lambda message: faults.append(f"console: {message.text}"))
    page.on("request", lambda request: faults.extend({request.url} - {file.as_uri()}))
    page.goto(file.as_uri())
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append(f"it is wider than {width} pixels")
    if page.locator("figure > svg").count() != diagrams or task not in page.inner_text("h2"):
        faults.append(f"it does not have {diagrams} diagrams, the first with `{task}`")
    hidden = page.inner_text("body")
    if "==" in hidden:
        faults.append("it shows the text of its search")
    page.locator("summary").first.click()
    if answer in hidden or answer not in page.inner_text("body"):
        faults.append("its answer does not wait for a click")
    page.emulate_media(media="print")
    pages = len(re.findall(rb"/Type /Page\b", page.pdf()))
    if pages != 2 or answer in page.inner_text("main") or answer not in page.inner_text("footer"):
        faults.append("its answers are not printed on a page of their own")
    page.close()
    return faults


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("chromium is not on PATH")
    faults = []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, file = playwright.chromium.launch(executable_path=chromium), Path(scratch, "sheet.html")
        for arguments, diagrams, task, answer in SHEETS:
            subprocess.run([sys.argv[1], *map(str, arguments), "--quiet", "-o", file], check=True)
            faults += [f"{arguments[0]}: {fault}" for fault in faults_of(browser, file, diagrams, task, answer)]
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(SHEETS)} sheets hide their answers, fit and print")


if __name__ == "__main__":
    main()
