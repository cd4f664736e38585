// The lines between cards. Links of the outline run down the left; all others arc on the right,
// clear of the cards. A tree too deep for the pane scrolls sideways.

const INDENT = { least: 18, most: 68 };
const PADDING = 48;
const CARD_WIDTH = 320;
const LANE = 10;
const MAX_LANES = 8;

// Gives each arc the innermost lane that is free over its rows, short arcs first.
function assignLanes(arcs, order) {
  const rowOf = new Map(order.map((index, row) => [index, row]));
  const rowsOf = ({ link }) => [rowOf.get(link.head), rowOf.get(link.tail)].sort((a, b) => a - b);
  const length = (arc) => rowsOf(arc).reduce((first, last) => last - first);
  const taken = Array.from({ length: MAX_LANES - 1 }, () => new Uint8Array(order.length));
  for (const arc of arcs.toSorted((a, b) => length(a) - length(b))) {
    const [first, last] = rowsOf(arc);
    const free = taken.findIndex((rows) => !rows.subarray(first, last + 1).includes(1));
    taken[free]?.fill(1, first, last + 1);
    arc.lane = free < 0 ? MAX_LANES : free + 1;
  }
  return arcs.reduce((most, arc) => Math.max(most, arc.lane), 0);
}

// Draws the pane's lines, and returns each unit's lines.
function drawEdges({ view, rows, order, cards, lines, legend }, paneWidth) {
  const inOutline = ({ link }) => rows.get(link.tail)?.link === link;
  const lanes = assignLanes(lines.filter((line) => !inOutline(line)), order);
  const gutter = lanes && 14 + LANE * lanes;
  const depth = [...rows.values()].reduce((most, row) => Math.max(most, row.depth), 0);
  const room = paneWidth - PADDING - gutter - CARD_WIDTH;
  const indent = Math.floor(Math.max(INDENT.least, Math.min(INDENT.most, room / (depth || 1))));
  const width = depth * indent + gutter + 0.75 * CARD_WIDTH;
  const sizes = { "--indent": indent, "--gutter": gutter, "--pane": paneWidth - PADDING, "min-width": width };
  for (const [name, size] of Object.entries(sizes)) byId("graph").style.setProperty(name, `${size}px`);

  const boxes = cards.map(({ offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight }) => {
    return { left, top, right: left + offsetWidth, bottom: top + offsetHeight };
  });
  const siblings = new Uint32Array(cards.length);
  for (const row of rows.values()) {
    if (row.link) row.rank = siblings[row.link.head]++;
  }

  // Each tail has its own lane below the head, the first one innermost, so that lines never cross.
  function branch({ link }, head, tail) {
    const step = Math.min(LANE, (indent - 16) / siblings[link.head]);
    const x = head.left + 10 + step * (siblings[link.head] - 1 - rows.get(link.tail).rank);
    const [y, bend] = [tail.top + 18, Math.min(10, tail.left - x)];
    const path = `M${tail.left} ${y}H${x + bend}Q${x} ${y} ${x} ${y - bend}V${head.bottom + 4}`;
    return legend.line(link.type, path, x, head.bottom + 1, -90);
  }

  function arc({ link, lane }, head, tail) {
    const x = Math.max(head.right, tail.right) + 12 + LANE * lane;
    const [from, to] = [tail.bottom - 14, head.top + 16];
    const bend = 10 * Math.sign(to - from);
    const out = `M${tail.right} ${from}H${x - 10}Q${x} ${from} ${x} ${from + bend}`;
    const back = `V${to - bend}Q${x} ${to} ${x - 10} ${to}H${head.right + 4}`;
    return legend.line(link.type, out + back, head.right + 1, to, 180);
  }

  const linesOf = view.units.map(() => []);
  const drawn = lines.map((line) => {
    const { head, tail } = line.link;
    const node = (inOutline(line) ? branch : arc)(line, boxes[head], boxes[tail]);
    if (line.state) node.classList.add(line.state);
    linesOf[head].push(node);
    linesOf[tail].push(node);
    return node;
  });
  refill(byId("edges"), drawn);
  return linesOf;
}
