// A click on a column's title sorts by it, a second reverses that, and a third restores the order.
for (const table of document.querySelectorAll("table.sortable")) {
  const titles = [...table.tHead.rows[0].cells];
  const original = [...table.tBodies[0].rows];
  for (const [index, title] of titles.entries()) {
    if (!title.querySelector("button")) continue;
    const holdsNumbers = title.classList.contains("number");
    const orders = holdsNumbers ? ["descending", "ascending", null] : ["ascending", "descending", null];
    const key = (row) => (holdsNumbers ? row.cells[index].dataset.number : row.cells[index].textContent);
    const compare = (a, b) => (holdsNumbers ? a - b : a.localeCompare(b, undefined, { numeric: true }));
    title.addEventListener("click", () => {
      const order = orders[(orders.indexOf(title.ariaSort) + 1) % orders.length];
      for (const other of titles) other.ariaSort = other === title ? order : null;
      const partial = table.closest("section").querySelector(".partial");
      if (partial) {
        const option = title.dataset.key && `; --sort ${order === "descending" ? "-" : ""}${title.dataset.key} sorts them all`;
        partial.textContent = `This order is partial: it leaves out ${partial.dataset.hidden} more, which are not on the page${option ?? ""}.`;
        partial.hidden = !order;
      }
      const sign = order === "ascending" ? 1 : -1;
      // Empty cells go last in either direction.
      const byKey = (a, b) => (key(a) && key(b) ? sign * compare(key(a), key(b)) : !key(a) - !key(b));
      table.tBodies[0].append(...(order ? [...original].sort(byKey) : original));
    });
  }
}

// A move's button folds the lines below it. Those that few games took start folded.
for (const table of document.querySelectorAll("table.tree")) {
  const rows = [...table.tBodies[0].rows];
  const depth = (row) => Number(row?.cells[0].dataset.depth ?? -1);
  const games = (row) => Number(row.cells[1].dataset.number);
  const show = () => {
    let foldedAt = Infinity;
    for (const row of rows) {
      row.hidden = depth(row) > foldedAt;
      if (!row.hidden) foldedAt = row.querySelector("button")?.ariaExpanded === "false" ? depth(row) : Infinity;
    }
  };
  for (const [index, row] of rows.entries()) {
    if (depth(rows[index + 1]) <= depth(row)) continue;
    const button = document.createElement("button");
    button.append(...row.cells[0].childNodes);
    button.ariaExpanded = depth(row) === 0 || games(row) * 10 >= games(rows[0]);
    button.addEventListener("click", () => {
      button.ariaExpanded = button.ariaExpanded === "false";
      show();
    });
    row.cells[0].append(button);
  }
  show();
}

// A table that is wider than the screen says so above itself.
const widths = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const frame = target.closest(".scroll");
    frame.previousElementSibling.hidden = frame.scrollWidth <= frame.clientWidth + 1;
  }
});
for (const frame of document.querySelectorAll(".scroll")) {
  widths.observe(frame);
  widths.observe(frame.firstElementChild);
}
