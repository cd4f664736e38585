// The page's state, and its mouse and keyboard.

const records = JSON.parse(byId("documents").textContent);
const legend = new Legend(records);
const list = new DocumentList(records);
const reader = new Reader(legend);
let current = 0;
let hits = [];
let hit = 0;

function draw() {
  byId("threshold-value").textContent = `\u2265 ${byId("threshold").value}%`;
  reader.draw(byId("threshold").value / 100);
}

function render() {
  byId("modes").hidden = !records[current].gold;
  reader.open(records[current], byId("modes").querySelector(":checked").value);
  draw();
  hits = reader.text.highlight(list.pattern);
}

function openDocument(number) {
  if (number === undefined) return;
  const inGraph = byId("cards").contains(document.activeElement);
  current = number;
  reader.selected = null;
  render();
  list.setCurrent(number);
  for (const pane of document.querySelectorAll(".scroll")) pane.scrollTo(0, 0);
  if (inGraph) reader.graph.tabStop?.focus({ preventScroll: true });
  showHit(0);
  document.title = `${records[number].id} \u00b7 argweave`;
}

function showHit(number) {
  hit = number;
  if (!hits[hit]) return;
  CSS.highlights?.set("current-hit", new Highlight(hits[hit]));
  reveal(hits[hit], byId("text"));
}

function search() {
  list.search(byId("search").value);
  if (list.matches.length && !list.matches.includes(current)) return openDocument(list.matches[0]);
  list.setCurrent(current);
  hits = reader.text.highlight(list.pattern);
  showHit(0);
}

function numberAt({ target }, key) {
  const node = target.closest?.(`[data-${key}]`);
  return node ? Number(node.dataset[key]) : null;
}

function onClick(event) {
  const [unit, number] = [numberAt(event, "unit"), numberAt(event, "document")];
  // A drag over the text is someone copying it.
  if (event.target.closest("#text") && !getSelection().isCollapsed) return;
  if (number !== null) openDocument(number);
  else if (unit !== null && unit !== reader.selected) reader.goTo(unit);
  else if (event.target.closest("#text-pane, #graph-pane")) reader.select(null);
}

function onSearchKey({ key }) {
  if (key === "Enter" && hit + 1 < hits.length) showHit(hit + 1);
  else if (key === "Enter") openDocument(list.after(current, 1));
  else if (key === "ArrowDown") list.current?.focus();
  else return false;
  return true;
}

// Returns whether the key did something.
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return false;
  if (target === byId("search")) return onSearchKey(event);
  const steps = { j: 1, k: -1, ...(target.closest("#list") && { ArrowDown: 1, ArrowUp: -1 }) }[key];
  const unit = target.matches(".card") ? reader.graph.neighbour(numberAt(event, "unit"), key) : undefined;
  if (steps) openDocument(list.after(current, steps));
  else if (unit !== undefined) reader.goTo(unit);
  else if (key === "ArrowDown" && target === document.body && reader.graph.order.length) {
    reader.goTo(reader.selected ?? reader.graph.order[0]);
  } else if (key === "/") byId("search").focus();
  else if (key === "Escape") reader.select(null);
  else return false;
  return true;
}

// `page.html#ID` opens the document with that id.
function linkedDocument() {
  const id = new URLSearchParams(`id=${location.hash.slice(1).replaceAll("+", "%2B")}`).get("id");
  return Math.max(0, records.findIndex((record) => record.id === id));
}

legend.show();
list.search("");
if (records.length) {
  const scored = ({ prob }) => prob !== undefined;
  byId("confidence").hidden = !records.some(({ units, links }) => units.some(scored) || links.some(scored));
  openDocument(linkedDocument());
  byId("search").addEventListener("input", search);
  byId("threshold").addEventListener("input", draw);
  byId("modes").addEventListener("change", render);
  addEventListener("click", onClick);
  addEventListener("keydown", (event) => {
    if (onKey(event)) event.preventDefault();
  });
  addEventListener("pointerover", (event) => reader.hover(numberAt(event, "unit")));
  addEventListener("hashchange", () => openDocument(linkedDocument()));
  addEventListener("resize", () => {
    reader.measure();
    draw();
  });
}
