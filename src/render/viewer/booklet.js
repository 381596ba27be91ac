// What is printed: the contents, and each game with its diagrams.

/** The fewest plies between two diagrams that the annotator did not ask for. */
const DIAGRAM_GAP = 14;

function printedGame(game, isNumbered) {
  const root = rootOf(game);
  const figure = (ply, caption) => filled(diagram(game, ply, viewerOf(game)), [element("figcaption", "", caption)]);
  let since = 0;
  const after = (ply) => {
    since += 1;
    const isDiscussed = ply.prose || ply.variations || /^[!?]/.test(ply.suffix ?? "");
    const isLast = ply === game.line.plies.at(-1);
    if (!ply.diagram && !isLast && !(isDiscussed && since >= DIAGRAM_GAP)) return [];
    since = 0;
    return [figure(ply, `After ${numbered(ply)}`)];
  };
  const header = element("header", "", isNumbered && element("p", "number", `${game.number}`), ...heading(game, "h2"));
  if (root && (tag(game, "fen") || root.diagram)) {
    const kit = kitOf(game);
    header.append(figure(root, `${kit.sides[readFen(root.fen, kit).mover]} to move`));
  }
  return element("article", "", header, score(game, (_, text) => element("span", "move", text), after));
}

function booklet(chosen) {
  const hasMany = games.length > 1;
  const entry = (game) => {
    const item = element("li", "", element("bdi", "", game.title), element("span", "result", game.outcome));
    item.dataset.number = game.number;
    return item;
  };
  return [
    (hasMany || about.title) && element("h1", "", about.title || events.size === 1 ? document.title : counted(chosen.length)),
    ...about.warnings.map((warning) => element("p", "warning", `Warning: ${warning}.`)),
    chosen.length > 3 && filled(element("ol", "contents"), chosen.map(entry)),
    filled(element("div", "columns"), chosen.map((game) => printedGame(game, hasMany))),
  ].filter(Boolean);
}

