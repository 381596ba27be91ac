// The screen: the list of games, and a board that steps by key, click and touch.

/** How far a finger must travel, in pixels, for a swipe. */
const SWIPE = 40;

const part = (id) => document.getElementById(id);
/** The letters that Unicode does not take apart. */
const WHOLE_LETTERS = { ß: "ss", æ: "ae", œ: "oe", þ: "th", đ: "d", ð: "d", ħ: "h", ı: "i", ł: "l", ø: "o", ς: "σ" };
const plain = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[^ -~]/g, (letter) => WHOLE_LETTERS[letter] ?? letter);
/** `isStop` says that the reader came here by a jump, and so Back is to return here. */
const state = { listed: games, game: null, ply: null, viewer: 0, isStop: true };

function button(className, action, ...children) {
  return Object.assign(element("button", className, ...children), { onclick: action });
}

/** Makes `current` the only current element within `parent`, and brings it into sight. */
function highlight(parent, current, block) {
  parent.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "true");
  current?.scrollIntoView({ block });
}

/** Steps to a move, or jumps to it. */
function go(ply, isJump = false) {
  if (!ply) return;
  show(ply);
  remember(state, isJump || state.isStop);
  state.isStop = isJump;
}

function show(ply) {
  const slides = ply.parent === state.ply;
  state.ply = ply;
  part("board").replaceChildren(diagram(state.game, ply, state.viewer, slides));
  part("board").style.cssText = part("board").firstChild.style.cssText;
  part("moment").replaceChildren(element("b", "", ply.parent ? numbered(ply) : "Start"), ["", ...(ply.readings ?? [])].join(" · "));
  const choices = ply.children.length > 1 ? ply.children : [];
  part("choices").replaceChildren();
  filled(part("choices"), choices.map((child) => button("", () => go(child), numbered(child))));
  part("fen").textContent = ply.fen;
  part("start").disabled = part("back").disabled = !ply.parent;
  part("end").disabled = part("forward").disabled = !ply.children.length;
  // What is said of a move follows it, so it needs the room below.
  highlight(part("score"), ply.button, ply.prose || ply.variations ? "start" : "nearest");
  if (part("score").contains(document.activeElement)) (ply.button ?? part("notes")).focus({ preventScroll: true });
  if (!ply.parent) part("notes").scrollTop = 0;
}

function openGame({ game, ply, viewer = viewerOf(game) }) {
  Object.assign(state, { game, ply: null, viewer, isStop: true });
  const root = rootOf(game);
  part("viewer").classList.toggle("annotated", Boolean(game.places?.some((place) => place.prose)));
  part("heading").replaceChildren(...heading(game, "h1"));
  part("score").replaceChildren(score(game, (ply, text) => (ply.button = button("move", () => go(ply, true), text))));
  part("tags").replaceChildren();
  filled(part("tags"), game.tags.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
  part("table").hidden = part("fen").hidden = !root;
  showShelf(false);
  highlight(part("list"), game.button, "nearest");
  const wanted = about.position && game.places?.find(({ fen }) => fen.startsWith(`${about.position} `));
  if (root) show(ply ?? wanted ?? root);
}

function showShelf(isShown) {
  part("menu").setAttribute("aria-expanded", isShown);
  part("viewer").classList.toggle("browsing", isShown);
  if (isShown) state.game.button.scrollIntoView({ block: "center" });
}

function choose(game) {
  if (!game) return;
  openGame({ game });
  remember(state, true);
}

function search() {
  const words = plain(part("search").value).split(/\s+/);
  state.listed = games.filter((game) => {
    game.words ??= plain(`${game.title} ${game.occasion} ${game.result} ${game.isInvalid ? "invalid" : ""} ${tag(game, "eco")} ${tag(game, "opening")}`);
    game.button.parentNode.hidden = !words.every((word) => game.words.includes(word));
    return !game.button.parentNode.hidden;
  });
  const share = state.listed.length < games.length ? `${state.listed.length.toLocaleString("en")} of ` : "";
  part("count").textContent = share + counted(games.length);
}

/** Goes to another move in place of the last one; or where it has none, into a variation of the next. */
function branch(by) {
  const { parent, children } = state.ply;
  const siblings = parent?.children ?? [];
  if (siblings.length > 1) go(siblings.at((siblings.indexOf(state.ply) + by) % siblings.length));
  else if (children.length > 1) go(children.at(by));
}

function lastOf(ply) {
  while (ply.children.length) ply = ply.children[0];
  return ply;
}

const onBoard = (action) => () => state.ply && action(state.ply);
const actions = {
  start: onBoard(() => go(state.game.root)),
  back: onBoard((ply) => go(ply.parent)),
  forward: onBoard((ply) => go(ply.children[0])),
  end: onBoard((ply) => go(lastOf(ply))),
  flip: onBoard((ply) => {
    state.viewer = 1 - state.viewer;
    go(ply);
  }),
  "previous-game": () => choose(state.listed.findLast((game) => game.number < state.game.number)),
  "next-game": () => choose(state.listed.find((game) => game.number > state.game.number)),
  menu: () => showShelf(!part("viewer").classList.contains("browsing")),
};
const keys = {
  home: actions.start,
  arrowleft: actions.back,
  arrowright: actions.forward,
  " ": actions.forward,
  end: actions.end,
  arrowup: onBoard(() => branch(-1)),
  arrowdown: onBoard(() => branch(1)),
  f: actions.flip,
  p: actions["previous-game"],
  n: actions["next-game"],
};

for (const [id, action] of Object.entries(actions)) part(id).onclick = action;
part("search").oninput = search;
addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey || event.target === part("search")) return;
  // Space presses whatever a reader has tabbed to, but for the move that is on the board already.
  if (event.key === " " && event.target.matches("button:not([aria-current]), summary")) return;
  event.preventDefault();
  action();
});
// What a pointer has pressed must not keep the keys.
addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());

// A swipe to the left goes forward, as a page is turned. So does a tap anywhere but the left third.
let pressedAt = null;
part("board").onpointerdown = (event) => (pressedAt = event.button === 0 ? event.clientX : null);
// Left to the browser, a swipe would coast on, and the next tap would only stop it.
part("board").addEventListener("touchmove", (event) => {
  if (event.cancelable && event.touches.length === 1 && visualViewport.scale === 1) event.preventDefault();
}, { passive: false });
part("board").onpointerup = (event) => {
  if (pressedAt === null) return;
  const { left, width } = part("board").querySelector("figure").getBoundingClientRect();
  const travel = event.clientX - pressedAt;
  pressedAt = null;
  actions[(Math.abs(travel) > SWIPE ? travel > 0 : event.clientX < left + width / 3) ? "back" : "forward"]();
};

addEventListener("beforeprint", () => part("booklet").replaceChildren(...booklet(state.listed)));
addEventListener("afterprint", () => part("booklet").replaceChildren());
addEventListener("hashchange", () => {
  clearTimeout(address.timer);
  if (games.length) openGame(recalled());
});

part("title").textContent = about.title ?? "";
part("source").textContent = about.source ? `${about.source}.` : "";
filled(part("warnings"), about.warnings.map((warning) => element("p", "warning", `Warning: ${warning}.`)));

filled(part("list"), games.map((game) => {
  game.button = button("", () => choose(game), element("span", "number", `${game.number}`), ...heading(game, "b"));
  return element("li", "", game.button);
}));
search();
if (games.length) {
  part("viewer").hidden = false;
  part("viewer").classList.toggle("single", games.length === 1);
  openGame(recalled());
} else {
  part("viewer").replaceWith(element("div", "empty", element("p", "", "This page holds no game."), part("warnings")));
}
