// The structure pane: a card per unit, indented under its head.

const CARD_CHARACTERS = 400; // more than two lines can show

function linkNote(link) {
  return element("span", {}, `${link.type ?? "link"} \u2192 ${link.head}`, confidenceOf(link));
}

function differenceNote({ kind, truth, link }) {
  const note = {
    type: () => `true type: ${truth.type}`,
    main: () => "the true main unit",
    false: () => `false link to ${link.head}`,
    "link-type": () => `true link to ${truth.head}: ${truth.type}`,
    missed: () => `missed: ${truth.type ?? "link"} to ${truth.head}`,
  };
  return element("span", { class: `difference ${kind}` }, note[kind]());
}

function unitButton(unit, legend, shown, attributes, links, notes = []) {
  const type = unit.type !== undefined && [legend.unitName(unit.type), confidenceOf(unit)];
  return element(
    "button",
    { ...attributes, "data-unit": unit.index, style: legend.unitStyle(shown(unit) ? unit.type : undefined) },
    element(
      "span",
      { class: "caption" },
      element("b", {}, String(unit.index)),
      type && element("span", { class: shown(unit) ? "type" : "type doubtful" }, type),
      unit.main && element("span", { class: "main-mark" }, "main"),
      element("span", { class: "links" }, links),
    ),
    element("span", { class: "words", dir: "auto" }, unit.text),
    notes.length > 0 && element("span", { class: "differences" }, notes),
  );
}

class GraphPane {
  constructor(view, legend) {
    this.view = view;
    this.legend = legend;
    // Laid out from all links, so that the cards keep their order as the slider moves.
    this.rows = outlineOf(view);
    this.cards = view.units.map(() => element("button", {}));
    this.contents = [];
    const loose = view.units.map((unit) => unit.index).filter((index) => !this.rows.has(index));
    this.order = [...this.rows.keys(), ...loose];
    refill(
      byId("cards"),
      [...this.rows.keys()].map((index) => this.cards[index]),
      loose.length > 0 && element("h3", {}, `${counted(loose.length, "unit")} without links`),
      loose.map((index) => this.cards[index]),
      !view.units.length && element("p", { class: "empty" }, "This document has no units."),
    );
  }

  card(unit, links, notes, shown) {
    const brief = { ...unit, text: unit.text.trimStart().slice(0, CARD_CHARACTERS) };
    const attributes = { class: "card", tabindex: -1 };
    const card = unitButton(brief, this.legend, shown, attributes, links.map(linkNote), notes.map(differenceNote));
    card.style.setProperty("--depth", this.rows.get(unit.index)?.depth ?? 0);
    return card;
  }

  // Replaces only the cards that change, which keeps the slider smooth on a long document.
  update(shown, differences) {
    const { view } = this;
    const notes = grouped("unit", view.units, differences);
    for (const [index, unit] of view.units.entries()) {
      const links = view.outgoing[index].filter(shown);
      const content = JSON.stringify([shown(unit), links, notes[index]]);
      if (content === this.contents[index]) continue;
      const card = this.card(unit, links, notes[index], shown);
      this.cards[index].replaceWith(card);
      this.cards[index] = card;
      this.contents[index] = content;
    }
    const wrong = new Set(differences.map((difference) => difference.link));
    this.lines = view.links.filter(shown).map((link) => ({ link, state: wrong.has(link) ? "false" : "" }));
    for (const { kind, truth } of differences) {
      if (kind === "missed") this.lines.push({ link: truth, state: "missed" });
    }
  }

  // Tab stops at one card; the arrow keys reach the others.
  tabTo(index) {
    if (this.tabStop) this.tabStop.tabIndex = -1;
    this.tabStop = this.cards[index ?? this.order[0]];
    if (this.tabStop) this.tabStop.tabIndex = 0;
  }

  neighbour(index, key) {
    const at = this.order.indexOf(index);
    return {
      ArrowDown: this.order[at + 1],
      ArrowUp: this.order[at - 1],
      ArrowLeft: this.view.outgoing[index][0]?.head,
      ArrowRight: this.view.incoming[index][0]?.tail,
      Home: this.order[0],
      End: this.order.at(-1),
    }[key];
  }
}
