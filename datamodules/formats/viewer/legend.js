// A look for every label on the page, and the legend that explains it.

const NEUTRAL = "var(--faint)";
const SWATCHES = ["circle", "square", "diamond"];
const FIXED_LINKS = new Map([
  ["support", { colour: "#009E73", dash: "none" }],
  ["attack", { colour: "#D55E00", dash: "none", blunt: true }],
]);
const LINK_COLOURS = ["#2B87C8", "#C2679B", "#C98A00", "#7C6FD0", "#7A8594"];
const LINK_DASHES = ["7 4", "0.1 4.5", "9 4 0.1 4", "3 4", "14 5", "9 4 0.1 4 0.1 4"];

// The commonest labels come first, so that they get the looks that differ most.
function typesByCount(records, part) {
  const counts = new Map();
  for (const record of records) {
    for (const { type } of record[part].concat(record.gold?.[part] ?? [])) {
      if (type !== undefined) counts.set(type, (counts.get(type) ?? 0) + 1);
    }
  }
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
}

const cycled = (choices, rank) => choices[rank % choices.length];

class Legend {
  constructor(records) {
    this.units = new Map();
    for (const [rank, type] of typesByCount(records, "units").entries()) {
      this.units.set(type, { colour: cycled(SETTINGS.palette, rank), swatch: cycled(SWATCHES, rank) });
    }
    this.links = new Map();
    let rank = 0;
    for (const type of typesByCount(records, "links")) {
      const look = FIXED_LINKS.get(type) ?? { colour: cycled(LINK_COLOURS, rank), dash: cycled(LINK_DASHES, rank++) };
      this.links.set(type, look);
    }
  }

  unitStyle(type) {
    const colour = this.units.get(type)?.colour ?? NEUTRAL;
    return `--type:color-mix(in srgb, ${colour}, white var(--lighten))`;
  }

  unitName(type) {
    const swatch = element("i", { class: `swatch ${this.units.get(type).swatch}`, style: this.unitStyle(type) });
    return element("span", { class: "name" }, swatch, type);
  }

  // A line along `path` whose tip is at (x, y), pointing `angle` degrees clockwise from the right.
  line(type, path, x, y, angle) {
    const { colour, dash, blunt } = this.links.get(type) ?? { colour: NEUTRAL, dash: "none" };
    const tip = blunt ? "M-2 -5V5" : "M-6.5 -3L-1 0L-6.5 3Z";
    return shape(
      "g",
      { class: "line", style: `color:${colour}` },
      shape("path", { d: path, "stroke-dasharray": dash }),
      shape("path", { class: "tip", d: tip, transform: `translate(${x} ${y}) rotate(${angle})` }),
    );
  }

  linkName(type) {
    const line = this.line(type, "M1 6H29", 32, 6, 0);
    return element("span", { class: "name" }, shape("svg", { class: "sample" }, line), type ?? "link");
  }

  show() {
    const sorted = (looks) => [...looks.keys()].sort();
    refill(byId("unit-legend"), sorted(this.units).map((type) => this.unitName(type)));
    refill(byId("link-legend"), sorted(this.links).map((type) => this.linkName(type)));
  }
}
