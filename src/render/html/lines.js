// A line of a tree opens some of its games. The address names the line, so Back closes it.
const json = (id) => JSON.parse(document.getElementById(id).textContent);
const lines = json("lines");
const dialog = document.getElementById("line");
const frame = dialog.querySelector("iframe");
const linked = () => lines[location.hash.match(/^#line-(\d+)$/)?.[1] - 1];
const markup = (elements) => elements.map((element) => element.outerHTML).join("");
let cameFromPage = false;

/** A page of the line's games, each of which opens at its position. */
function pageOf(line) {
  const [head, tail] = json("viewer");
  const games = document.querySelectorAll("script.game");
  const about = Object.assign(document.createElement("script"), { id: "about", type: "application/json" });
  about.textContent = JSON.stringify({ warnings: [], position: line.epd, viewer: Number(line.is_black) });
  return head + markup([about, ...document.querySelectorAll("script[id^=kit-]"), ...line.games.map((index) => games[index])]) + tail;
}

function show() {
  const line = linked();
  if (!line) return dialog.close();
  const [some, all] = [line.games.length, line.total].map((count) => count.toLocaleString("en"));
  document.getElementById("line-title").textContent = line.title;
  document.getElementById("line-count").textContent = `Games: ${some} of ${all} are here. The command that gives all`;
  document.getElementById("line-command").textContent = line.command;
  dialog.querySelector("details").open = !line.games.length || innerHeight > 750;
  // A new frame adds nothing to the history, as a new page in the old one would.
  const fresh = Object.assign(frame.cloneNode(), { srcdoc: pageOf(line), hidden: !line.games.length });
  fresh.onload = () => fresh.contentWindow.focus();
  dialog.querySelector("iframe").replaceWith(fresh);
  if (!dialog.open) dialog.showModal();
}

dialog.onclose = () => {
  if (!linked()) return;
  if (cameFromPage) history.back();
  else history.replaceState(null, "", location.pathname);
};
addEventListener("hashchange", () => {
  cameFromPage = true;
  show();
});
show();
