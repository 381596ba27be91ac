// Draws a position with its game's kit. Only a kit's markup, which adli wrote, is ever parsed as such.

const ARROW_COLORS = { G: "#15781b", R: "#b3261e", Y: "#d98a00", B: "#1a4f9c" };
const kits = new Map();

function kitOf(game) {
  if (!kits.has(game.kit)) kits.set(game.kit, JSON.parse(document.getElementById(game.kit).textContent));
  return kits.get(game.kit);
}

/** The pieces of a FEN: those on the board with their squares, and those in hand if there are pockets. */
function readFen(fen, kit) {
  const [, placement, pockets, turn] = fen.match(/^([^[ ]*)(?:\[(.*?)\])? (\w)/);
  const pieces = placement.split("/").reverse().flatMap((row, rank) => {
    const cells = row.replace(/\d+/g, (empty) => ".".repeat(empty)).match(/\+?[A-Za-z.]/g);
    return cells.map((letter, file) => [letter, rank * kit.files + file]).filter(([letter]) => letter !== ".");
  });
  return { pieces, pockets, mover: turn === "w" ? 0 : 1 };
}

function arrow(color, [x1, y1], [x2, y2]) {
  const length = Math.hypot(x2 - x1, y2 - y1);
  const angle = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const shape = length
    ? `<path d="M22-8H${length - 44}v-17l38 25-38 25V8H22z" fill="${color}"/>`
    : `<circle r="45" fill="none" stroke="${color}" stroke-width="8"/>`;
  return `<g class="arrow" opacity=".75" transform="translate(${x1} ${y1}) rotate(${angle})">${shape}</g>`;
}

/** A piece as `viewer` sees it. */
function drawn(kit, letter, viewer) {
  return kit.point && viewer ? `<g transform="rotate(180 50 50)">${kit.pieces[letter]}</g>` : kit.pieces[letter];
}

/** A side's pieces in hand, each with its count. */
function pocket(kit, pockets, side, viewer) {
  const held = [...pockets].filter((letter) => (letter < "a" ? 0 : 1) === side);
  return element("div", "pocket", ...[...new Set(held)].map((letter) => {
    const count = held.filter((other) => other === letter).length;
    const slot = element("span", "", count > 1 && `×${count}`);
    slot.insertAdjacentHTML("afterbegin", `<svg viewBox="0 0 100 100" stroke-width="3" text-anchor="middle">${drawn(kit, letter, viewer)}</svg>`);
    return slot;
  }));
}

/** The position after a ply, with `viewer` (0 for White) at the bottom. If `slides`, the moved piece does. */
function diagram(game, ply, viewer, slides) {
  const kit = kitOf(game);
  const { files, ranks, square, margin } = kit;
  const { pieces, pockets, mover } = readFen(ply.fen, kit);
  const corner = (index) => {
    const seen = viewer ? files * ranks - 1 - index : index;
    return [margin + square * (seen % files), margin + square * (ranks - 1 - Math.floor(seen / files))];
  };
  const centre = (index) => corner(index).map((edge) => edge + square / 2);
  const placed = (index, drawing) => `<g transform="translate(${corner(index)})">${drawing}</g>`;
  const [from, to] = ply.squares;
  const piece = ([letter, index]) => {
    const [x, y] = slides && index === to ? corner(from).map((edge, axis) => edge - corner(to)[axis]) : [];
    const slide = x === undefined ? "" : ` style="--from:${x}px ${y}px"`;
    return placed(index, `<g class="piece" data-square="${index}" data-letter="${letter}"${slide}>${drawn(kit, letter, viewer)}</g>`);
  };
  const dot = [margin * 1.5 + square * files, margin + square * (mover === viewer ? ranks - 0.5 : 0.5)];

  const figure = element("figure", "diagram");
  figure.innerHTML = kit.boards[viewer];
  const svg = figure.firstElementChild;
  svg.setAttribute("aria-label", `${kit.sides[mover]} to move: ${ply.fen}`);
  svg.insertAdjacentHTML("beforeend", [
    `<circle cx="${dot[0]}" cy="${dot[1]}" r="12" fill="${kit.paints[mover]}" stroke="#38322d"/>`,
    ...ply.squares.map((index) => placed(index, kit.mark)),
    // The piece that moved is drawn last, so that it passes over the others.
    ...pieces.sort((one, other) => (one[1] === to) - (other[1] === to)).map(piece),
    ...(ply.arrows ?? []).map(([color, tail, head]) => arrow(ARROW_COLORS[color], centre(tail), centre(head))),
  ].join(""));
  if (pockets !== undefined) {
    figure.prepend(pocket(kit, pockets, 1 - viewer, viewer));
    figure.append(pocket(kit, pockets, viewer, viewer));
  }
  figure.style.setProperty("--ratio", svg.viewBox.baseVal.width / svg.viewBox.baseVal.height);
  return figure;
}

/** Lichess's studies say from which side they are meant to be seen. */
const viewerOf = (game) => about.viewer ?? (tag(game, "orientation").toLowerCase() === "black" ? 1 : 0);

