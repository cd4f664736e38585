// One open document: its three panes, and the highlighting that ties them together.

class Reader {
  constructor(legend) {
    this.legend = legend;
    this.selected = null;
    this.marked = new Map();
  }

  open(record, mode) {
    // Measured before the panes are filled, so that the browser lays them out only once.
    this.measure();
    this.record = record;
    this.comparing = mode === "compare" && record.gold !== undefined;
    this.labels = (mode === "gold" && record.gold) || record;
    this.view = structureOf(this.labels, this.labels.text ?? record.text);
    this.text = new TextPane(this.view, this.legend);
    this.graph = new GraphPane(this.view, this.legend);
    if (this.selected >= this.view.units.length) this.selected = null;
  }

  // Draws the open document, without what is less probable than `threshold`.
  draw(threshold) {
    const { record } = this;
    this.shown = ({ prob }) => prob === undefined || prob >= threshold;
    const differences = this.comparing && comparable(record) ? differencesOf(record, this.shown) : null;
    this.text.update(this.shown);
    this.graph.update(this.shown, differences ?? []);
    this.linesOf = drawEdges(this.graph, this.paneWidth);
    this.select(this.selected);

    const [visible, all] = [this.view.links.filter(this.shown).length, this.view.links.length];
    const links = (visible < all ? `${visible.toLocaleString("en")} of ` : "") + counted(all, "link");
    const facts = [
      record.annotator !== undefined && `by ${record.annotator}`,
      counted(this.view.units.length, "unit"),
      this.labels.linksLabelled ? links : "links not labelled",
      differences && `${counted(differences.length, "difference")} from the true labels`,
      this.comparing && !differences && "not compared: the true units differ",
    ];
    byId("title").textContent = record.id;
    byId("summary").textContent = facts.filter(Boolean).join(" \u00b7 ");
  }

  measure() {
    this.paneWidth = byId("graph").parentElement.clientWidth;
  }

  // Moves the class `name` to these units, in both panes.
  mark(name, units, withLines = false) {
    for (const node of this.marked.get(name) ?? []) node.classList.remove(name);
    const nodes = units.flatMap((index) => {
      return [this.graph.cards[index], ...this.text.nodesOf(index), ...(withLines ? this.linesOf[index] : [])];
    });
    for (const node of nodes) node.classList.add(name);
    this.marked.set(name, nodes);
  }

  hover(index) {
    this.mark("hovered", index === null ? [] : [index], true);
  }

  select(index) {
    this.graph.cards[this.selected]?.removeAttribute("aria-current");
    this.graph.cards[index]?.setAttribute("aria-current", "true");
    this.selected = index;
    this.graph.tabTo(index);
    const listed = showEvidence(this.view, index ?? this.view.main, this.legend, this.shown);
    const chosen = index === null ? [] : [index];
    const ends = chosen.flatMap((at) => [...this.view.incoming[at], ...this.view.outgoing[at]]).filter(this.shown);
    this.mark("selected", chosen, true);
    this.mark("related", chosen.length ? ends.flatMap((link) => [link.head, link.tail]).concat(listed) : []);
    document.body.classList.toggle("selecting", index !== null);
  }

  goTo(index) {
    this.select(index);
    reveal(this.graph.cards[index], byId("graph"));
    reveal(this.text.rangeOf(index), byId("text"));
    this.graph.cards[index].focus({ preventScroll: true });
    this.graph.cards[index].scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
