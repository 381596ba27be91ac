// The games, and the tree of each one's moves.

/** An element. Strings among the children become text, never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

/** Appends any number of children, which a spread of arguments could not. */
function filled(parent, children) {
  for (const child of children) parent.append(child);
  return parent;
}

const counted = (count) => `${count.toLocaleString("en")} ${count === 1 ? "game" : "games"}`;

/** A tag's value without its unknown parts, as in 1851.??.??. */
function tag(game, name) {
  const value = game.tags.find(([key]) => key.toLowerCase() === name)?.[1].trim() ?? "";
  return /^[?.\-*]*$/.test(value) ? "" : name === "date" ? value.replace(/(\.\?\?)+$/, "") : value;
}

function readGame(script, index) {
  const game = JSON.parse(script.textContent);
  script.remove();
  const [white, black, event, site, date, round] = ["white", "black", "event", "site", "date", "round"].map((name) => tag(game, name));
  const players = [white || tag(game, "red"), black].filter(Boolean).join(" – ");
  const place = /^https?:/.test(site) ? "" : site;
  return Object.assign(game, {
    number: index + 1,
    isInvalid: game.source !== null,
    title: players || event || `Game ${index + 1}`,
    occasion: [players && event, place, date, round && `round ${round}`, game.rules].filter(Boolean).join(" · "),
    outcome: { "1-0": "1–0", "0-1": "0–1", "1/2-1/2": "½–½", "*": "" }[game.result] ?? game.result.replaceAll("1/2", "½"),
  });
}

/** Links each ply to its `parent` and to its `children`, of which the first continues its own line. */
function link(line, parent) {
  for (const ply of line.plies) {
    Object.assign(ply, { parent, children: [] });
    parent.children.push(ply);
    for (const variation of ply.variations ?? []) link(variation, parent);
    parent = ply;
  }
}

/** The starting position, as a ply with no move. */
function rootOf(game) {
  if (game.line && !game.root) {
    game.root = { ...game.line.introduction, fen: game.start, squares: [], children: [] };
    link(game.line, game.root);
    // The main line comes first, so that a move's place in it is its ply.
    game.places = [game.root];
    for (const lines = [game.line]; lines.length; ) {
      for (const ply of lines.shift().plies) {
        ply.place = game.places.push(ply) - 1;
        lines.push(...(ply.variations ?? []));
      }
    }
  }
  return game.root;
}

const moveText = (ply) => `${ply.prefix ?? ""}${ply.text}${ply.suffix ?? ""}`;
const numbered = (ply) => `${ply.number}\u00A0${moveText(ply)}`;

const about = JSON.parse(document.getElementById("about").textContent);
const games = [...document.querySelectorAll("script.game")].map(readGame);
const events = new Set(games.map((game) => tag(game, "event")));
document.title = about.title ?? (games.length === 1 ? games[0].title : (events.size === 1 && [...events][0]) || counted(games.length));

