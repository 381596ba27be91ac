// A game's moves and comments, set as in a book. The screen and the booklet share it.

function heading(game, level) {
  const result = element("span", "result", game.outcome);
  const mark = game.isInvalid && element("span", "invalid", "invalid");
  return [element(level, "", mark, mark && " ", element("bdi", "", game.title), " ", result), element("p", "occasion", game.occasion)];
}

function errorNote({ at, message, help }) {
  const written = at?.split("\u00A0")[1];
  const words = at && message.startsWith(`${written} `) ? message.slice(written.length) : `${at ? ": " : ""}${message}`;
  return element("span", "error", at && element("b", "", at), words, ...help.map((advice) => element("span", "help", advice)));
}

/**
 * Appends a line to `parent`. `move(ply, text)` makes a move's element, and `after(ply)` gives
 * whatever is to follow a move of this line.
 */
function appendLine(parent, line, depth, move, after) {
  const comments = (notes) => (notes.prose ?? []).map((prose) => element(depth ? "span" : "p", "comment", prose));
  const add = (children) => children.forEach((child) => parent.append(child, " "));
  add(comments(line.introduction));
  let isInterrupted = true;
  for (const ply of line.plies) {
    add([move(ply, isInterrupted || !ply.number.endsWith("...") ? numbered(ply) : moveText(ply))]);
    const variations = (ply.variations ?? []).map((variation) => {
      const branch = element(depth ? "span" : "div", "variation");
      appendLine(branch, variation, depth + 1, move);
      branch.lastChild?.remove();
      return branch;
    });
    const interruptions = [...(after?.(ply) ?? []), ...comments(ply), ...variations];
    add(interruptions);
    isInterrupted = interruptions.length > 0;
  }
  add((line.errors ?? []).map(errorNote));
}

function score(game, move, after) {
  const text = element("div", "score");
  if (game.line) appendLine(text, game.line, 0, move, after);
  const ending = game.ending && element("i", "", ` ${game.ending.replaceAll("-", " ")}`);
  if (!game.isInvalid) {
    text.append(element("p", "outcome", game.outcome, ending));
  } else {
    filled(text, game.errors.map(errorNote));
    text.append(element("p", "written", "As it is written:"), element("pre", "", game.source));
  }
  return text;
}

