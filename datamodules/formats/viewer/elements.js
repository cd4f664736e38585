// Building elements. Strings only ever become text nodes or attribute values, never markup.

const byId = (id) => document.getElementById(id);
const SETTINGS = JSON.parse(byId("settings").textContent);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child) node.append(child);
  }
  return node;
}

function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function shape(tag, attributes, ...children) {
  return filled(document.createElementNS(byId("edges").namespaceURI, tag), attributes, children);
}

// Unlike replaceChildren, this takes more nodes than a call can have arguments.
function refill(node, ...children) {
  node.replaceChildren();
  filled(node, {}, children);
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function confidenceOf({ prob }) {
  return prob !== undefined && element("span", { class: "prob" }, `${Math.round(100 * prob)}%`);
}

// Scrolls only the pane that holds the target (an element or a range), and only if it is out of sight.
function reveal(target, within) {
  const pane = within.closest(".scroll");
  const [inner, outer] = [target.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 3;
  }
}
