// The evidence pane. Returns the units that it lists.

function showEvidence(view, target, legend, shown) {
  const subject = target === view.main ? `unit ${target} (main)` : `unit ${target}`;
  byId("evidence-title").textContent = target === null ? "Evidence" : `Evidence for ${subject}`;
  const found = target === null ? [] : evidenceFor(view, target, shown);
  const entry = (index, kind, ...caption) => {
    return unitButton(view.units[index], legend, shown, { class: kind }, [element("span", {}, caption)]);
  };
  const entries = found.flatMap(({ link, required }) => [
    entry(link.tail, "direct", legend.linkName(link.type), confidenceOf(link)),
    ...required.map((index) => entry(index, "required", legend.linkName(SETTINGS.requiredLink))),
  ]);
  const nothing =
    target === null ? "Select a unit to see what supports or attacks it." : "Nothing supports or attacks it.";
  refill(byId("evidence"), entries.length ? entries : element("p", { class: "empty" }, nothing));
  byId("evidence").scrollTop = 0;
  return found.flatMap(({ link, required }) => [link.tail, ...required]);
}
