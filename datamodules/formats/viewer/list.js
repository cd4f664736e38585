// The list of documents, and the search that narrows it.

const PAGE = 100; // rows are added this many at a time, as they scroll into view
const SNIPPET = { before: 24, length: 110 };

// A phrase in any letter case, with any white space between its words.
function patternFor(query) {
  const words = query.split(/\s+/).filter(Boolean);
  const literal = (word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return words.length ? new RegExp(words.map(literal).join("\\s+"), "giu") : null;
}

function snippetOf(text, pattern) {
  const match = pattern && text.matchAll(pattern).next().value;
  // Cutting may split a surrogate pair.
  const cut = (start, end) => text.slice(start, end).replace(/\p{Surrogate}/gu, "");
  if (!match) return [cut(0, SNIPPET.length)];
  const [start, end] = [Math.max(0, match.index - SNIPPET.before), match.index + match[0].length];
  const lead = start ? cut(start, match.index).replace(/^(\S*\s)?/, "\u2026") : cut(0, match.index);
  return [lead, element("mark", {}, match[0]), cut(end, end + SNIPPET.length)];
}

class DocumentList {
  constructor(records) {
    this.records = records;
    this.node = byId("list");
    this.node.addEventListener("scroll", () => {
      const { scrollTop, clientHeight, scrollHeight, childElementCount } = this.node;
      if (scrollTop + 2 * clientHeight > scrollHeight) this.extend(childElementCount + PAGE);
    });
  }

  search(query) {
    this.pattern = patternFor(query);
    const found = ({ id, annotator, text }) => [id, annotator ?? "", text].some((x) => x.search(this.pattern) >= 0);
    this.matches = [...this.records.keys()].filter((number) => !this.pattern || found(this.records[number]));
    const all = counted(this.records.length, "document");
    byId("count").textContent = this.pattern ? `${this.matches.length.toLocaleString("en")} of ${all}` : all;
    this.node.replaceChildren();
    this.node.scrollTop = 0;
    this.extend(PAGE);
  }

  extend(length) {
    for (const number of this.matches.slice(this.node.childElementCount, length)) {
      const record = this.records[number];
      const wrong = comparable(record) ? differencesOf(record, () => true).length : 0;
      const title = element(
        "span",
        { class: "caption" },
        element("b", {}, record.id),
        record.annotator,
        wrong > 0 && element("span", { class: "difference", title: counted(wrong, "difference") }, String(wrong)),
      );
      const words = element("span", { class: "words", dir: "auto" }, snippetOf(record.text, this.pattern));
      this.node.append(element("button", { "data-document": number, tabindex: -1 }, title, words));
    }
  }

  setCurrent(number) {
    const at = this.matches.indexOf(number);
    this.extend(at + PAGE);
    const focused = this.node.contains(document.activeElement);
    this.current?.removeAttribute("aria-current");
    this.current?.setAttribute("tabindex", -1);
    this.current = this.node.children[at];
    this.current?.setAttribute("aria-current", "true");
    this.current?.setAttribute("tabindex", 0);
    if (focused) this.current?.focus({ preventScroll: true });
    this.current?.scrollIntoView({ block: "nearest" });
  }

  // The match that is `steps` rows from this document, round the ends.
  after(number, steps) {
    return this.matches.at((this.matches.indexOf(number) + steps) % this.matches.length);
  }
}
