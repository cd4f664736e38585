// The text pane. The text is cut at every unit's start and end, so units may overlap in any way.

const MAX_HITS = 5000;

class TextPane {
  constructor(view, legend) {
    this.legend = legend;
    this.text = view.text;
    this.units = view.units;
    const ends = view.units.flatMap((unit) => [unit.start, unit.end]);
    this.cuts = [...new Set([0, view.text.length, ...ends])].sort((a, b) => a - b);
    this.pieceAt = new Map(this.cuts.map((cut, piece) => [cut, piece]));
    this.pieces = [];
    this.badges = [];
    const look = (unit) => ({ "data-unit": unit.index, title: unit.type });
    const nodes = [];
    let open = [];
    for (const [piece, cut] of this.cuts.entries()) {
      while (view.units[this.badges.length]?.start === cut) {
        const unit = view.units[this.badges.length];
        this.badges.push(element("span", { class: unit.main ? "badge main" : "badge", ...look(unit) }));
        nodes.push(this.badges.at(-1));
        open.push(unit);
      }
      if (cut === view.text.length) break;
      open = open.filter((unit) => unit.end > cut);
      // The unit that ends first gives the colour, so a nested unit is not lost in its host.
      const owner = open.reduce((best, unit) => (unit.end <= best.end ? unit : best), open[0]);
      const attributes = owner ? { class: open.length > 1 ? "unit overlap" : "unit", ...look(owner) } : {};
      this.pieces.push(element("span", attributes, view.text.slice(cut, this.cuts[piece + 1])));
      nodes.push(this.pieces.at(-1));
    }
    refill(byId("text"), nodes);
  }

  update(shown) {
    for (const node of this.badges.concat(this.pieces)) {
      const unit = this.units[node.dataset.unit];
      const style = unit && this.legend.unitStyle(shown(unit) ? unit.type : undefined);
      if (unit && style !== node.getAttribute("style")) node.setAttribute("style", style);
    }
  }

  nodesOf(index) {
    const { start, end } = this.units[index];
    return [this.badges[index], ...this.pieces.slice(this.pieceAt.get(start), this.pieceAt.get(end))];
  }

  rangeOf(index) {
    const range = new Range();
    range.setStartBefore(this.badges[index]);
    range.setEndAfter(this.nodesOf(index).at(-1));
    return range;
  }

  // Marks the places that match, and returns them as ranges.
  highlight(pattern) {
    const hits = [];
    let piece = 0;
    const place = (offset) => {
      while (piece + 1 < this.pieces.length && this.cuts[piece + 1] <= offset) piece++;
      return [this.pieces[piece].firstChild, offset - this.cuts[piece]];
    };
    for (const match of pattern ? this.text.matchAll(pattern) : []) {
      const range = new Range();
      range.setStart(...place(match.index));
      range.setEnd(...place(match.index + match[0].length));
      if (hits.push(range) === MAX_HITS) break;
    }
    CSS.highlights?.set("hit", new Highlight(...hits));
    CSS.highlights?.delete("current-hit");
    return hits;
  }
}
