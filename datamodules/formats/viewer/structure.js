// What is computed from a document's labels. Nothing here touches the page, and nothing recurses.

// The documents count code points; JavaScript strings count UTF-16 code units.
function codeUnitOffsets(text) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return offsets;
}

// Per unit, the items whose `key` is its index.
function grouped(key, units, items) {
  const lists = units.map(() => []);
  for (const item of items) lists[item[key]].push(item);
  return lists;
}

function structureOf(labels, text) {
  const offsets = codeUnitOffsets(text);
  const units = labels.units.map((unit, index) => {
    const [start, end] = [offsets[unit.start], offsets[unit.end]];
    return { ...unit, index, start, end, text: text.slice(start, end) };
  });
  const links = labels.links.toSorted((a, b) => a.tail - b.tail || a.head - b.head);
  return {
    text,
    units,
    links,
    main: units.find((unit) => unit.main)?.index ?? null,
    incoming: grouped("head", units, links),
    outgoing: grouped("tail", units, links),
  };
}

// The linked units as rows of an indented forest, each under the first head that reaches it.
function outlineOf({ units, incoming, outgoing }) {
  const rows = new Map();
  const roots = units.filter(({ index }) => incoming[index].length && !outgoing[index].length);
  // Heads that no root reaches hang from a cycle.
  for (const { index } of roots.concat(units.filter(({ index }) => incoming[index].length))) {
    const waiting = [{ index, depth: 0 }];
    while (waiting.length) {
      const row = waiting.pop();
      if (rows.has(row.index)) continue;
      rows.set(row.index, row);
      for (const link of incoming[row.index].toReversed()) {
        waiting.push({ index: link.tail, depth: row.depth + 1, link });
      }
    }
  }
  return rows;
}

// The same lookup as datamodules.analysis.evidence, over the links that pass `shown`.
function evidenceFor({ incoming }, target, shown) {
  const direct = incoming[target].filter((link) => SETTINGS.evidenceLinks.includes(link.type) && shown(link));
  return direct.map((link) => {
    const chain = new Set([link.tail]);
    for (const unit of chain) {
      for (const below of incoming[unit]) {
        if (below.type === SETTINGS.requiredLink && below.tail !== target && shown(below)) chain.add(below.tail);
      }
    }
    return { link, required: [...chain].slice(1).sort((a, b) => a - b) };
  });
}

function comparable({ units, gold }) {
  const sameSpan = (unit, index) => unit.start === gold.units[index].start && unit.end === gold.units[index].end;
  return gold !== undefined && !("text" in gold) && units.length === gold.units.length && units.every(sameSpan);
}

// Where the prediction departs from the truth. What either side leaves unlabelled is no difference.
function differencesOf(record, shown) {
  const { gold } = record;
  const differ = (a, b) => a.type !== undefined && b.type !== undefined && a.type !== b.type;
  const mainKnown = [record, gold].every(({ units }) => units.some((unit) => unit.main));
  const found = [];
  gold.units.forEach((truth, unit) => {
    if (differ(truth, record.units[unit])) found.push({ kind: "type", unit, truth });
    if (mainKnown && truth.main && !record.units[unit].main) found.push({ kind: "main", unit });
  });
  if (!record.linksLabelled || !gold.linksLabelled) return found;
  const pair = (link) => `${link.tail} ${link.head}`;
  const unmatched = new Map(gold.links.map((link) => [pair(link), link]));
  for (const link of record.links.filter(shown)) {
    const truth = unmatched.get(pair(link));
    if (!unmatched.delete(pair(link))) found.push({ kind: "false", unit: link.tail, link });
    else if (differ(truth, link)) found.push({ kind: "link-type", unit: link.tail, truth });
  }
  for (const truth of unmatched.values()) found.push({ kind: "missed", unit: truth.tail, truth });
  return found;
}
