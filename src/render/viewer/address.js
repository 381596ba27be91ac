// The address holds the place: `#3-24-flipped` is game 3 after ply 24, from the other side.

/** A page in a frame has no address of its own. */
const isFramed = location.protocol === "about:";
/** Browsers refuse an address that changes about a hundred times in ten seconds. */
const [MOST_CHANGES, PERIOD, PAUSE] = [70, 10_000, 400];
const address = { changes: [], timer: null };

function addressOf({ game, ply, viewer }) {
  return `#${[game.number, ply?.place, viewer !== viewerOf(game) && "flipped"].filter(Boolean).join("-")}`;
}

/** Makes the address that of a place. With `isStop`, Back will return to the place before. */
function remember(place, isStop) {
  clearTimeout(address.timer);
  if (isFramed || addressOf(place) === location.hash) return;
  const write = () => {
    address.changes.push(Date.now());
    history[isStop ? "pushState" : "replaceState"](null, "", addressOf(place));
  };
  address.changes = address.changes.filter((time) => time > Date.now() - PERIOD);
  if (address.changes.length < MOST_CHANGES) write();
  else address.timer = setTimeout(write, PAUSE);
}

/** The place that the address names, or else the first game's start. */
function recalled() {
  const [, number, place, flipped] = location.hash.match(/^#(\d+)(?:-(\d+))?(-flipped)?$/) ?? [];
  const game = games[number - 1] ?? games[0];
  return { game, ply: rootOf(game) && game.places[place], viewer: flipped ? 1 - viewerOf(game) : viewerOf(game) };
}

