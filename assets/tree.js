// A taxonomy as a tree that can be searched and opened. Names are only ever set as text.
// data: {names, parents, firstAdded, otherNames: {concept: [names]}, focus, term, verdict, stamp}
const MOST_FOUND = 60, MOST_CHILDREN = 300;

export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".k-tree");
  const search = box.querySelector("input"), list = box.querySelector(".k-branches");
  const children = data.names.map(() => []), roots = [];
  data.parents.forEach((parents, concept) =>
    parents.length ? parents.forEach((parent) => children[parent].push(concept)) : roots.push(concept));

  function above(concept) {
    const line = new Set();
    for (let up = data.parents[concept][0]; up !== undefined && !line.has(up); up = data.parents[up][0]) line.add(up);
    return [...line];
  }
  const added = data.names.map((_, concept) => concept).slice(data.firstAdded);
  const holdsAdded = new Set(added.flatMap(above));

  function element(tag, className, text, parent) {
    const made = Object.assign(document.createElement(tag), { className, textContent: text });
    parent.append(made);
    return made;
  }

  function row(concept, parent, label) {
    const name = element("button", "k-name", label, parent);
    name.classList.toggle("focus", concept === data.focus);
    name.onclick = () => setTriggerValue("pick", concept);
    if (concept >= data.firstAdded) element("span", "k-mark direct", "added", parent);
    const others = data.otherNames[concept] ?? [];
    if (others.length) element("span", "k-mark synonym", `also ${others.join(", ")}`, parent);
    if (concept === data.focus && data.verdict === "same") element("span", "k-ghost", `= ${data.term}`, parent);
  }

  function branch(concept, parent, trail) {
    const item = element("li", "", "", parent), line = element("div", "k-line", "", item);
    const joins = concept === data.focus && data.verdict === "new";
    const below = children[concept].filter((child) => !trail.includes(child)), open = box.opened.has(concept);
    const toggle = element("button", "k-toggle", below.length ? (open ? "▾" : "▸") : "", line);
    toggle.disabled = !below.length;
    toggle.dataset.concept = concept;
    toggle.setAttribute("aria-label", `${open ? "Close" : "Open"} ${data.names[concept]}`);
    toggle.onclick = () => {
      open ? box.opened.delete(concept) : box.opened.add(concept);
      draw();
      list.querySelector(`[data-concept="${concept}"]`)?.focus({ preventScroll: true });
    };
    row(concept, line, data.names[concept]);
    if (below.length && !open) element("span", "k-soft", `${below.length}${holdsAdded.has(concept) ? ", with additions" : ""}`, line);
    const inner = element("ul", "", "", item);
    if (joins) element("span", "k-ghost", `+ ${data.term}`, element("li", "k-joining", "", inner));
    if (open) some(below, inner, [...trail, concept]);
  }

  function some(concepts, parent, trail) {
    const shown = concepts.filter((c, at) => at < MOST_CHILDREN || box.opened.has(c) || c >= data.firstAdded);
    shown.forEach((concept) => branch(concept, parent, trail));
    if (shown.length < concepts.length) element("li", "k-soft", `and ${concepts.length - shown.length} more; search for them`, parent);
  }

  function draw() {
    list.replaceChildren();
    const wanted = search.value.trim().toLowerCase();
    if (!wanted) return some(roots, list, []);
    const found = data.names.flatMap((name, concept) => (name.toLowerCase().includes(wanted) ? [concept] : []));
    found.sort((one, other) => data.names[one].length - data.names[other].length);
    for (const concept of found.slice(0, MOST_FOUND)) {
      const line = element("div", "k-line", "", element("li", "", "", list));
      row(concept, line, data.names[concept]);
      element("span", "k-soft", above(concept).slice(0, 3).reverse().map((up) => data.names[up]).join(" > "), line);
    }
    if (!found.length) element("li", "k-soft", "No concept has this in its name.", list);
  }

  search.oninput = draw;
  search.onkeydown = (event) => event.key === "Enter" && list.querySelector(".k-name")?.click();
  const moved = box.stamp !== data.stamp;
  if (moved) {
    box.stamp = data.stamp;
    search.value = "";
    search.blur();
    box.opened = new Set(data.focus === null ? [...holdsAdded, ...(roots.length < 4 ? roots : [])] : [data.focus, ...above(data.focus)]);
  }
  draw();
  const focus = list.querySelector(".focus");
  if (moved && focus) list.scrollTop += focus.getBoundingClientRect().top - list.getBoundingClientRect().top - 110;
}
