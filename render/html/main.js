// Joins the parts. The address says what is selected; everything else follows from it.

const profile = readProfile(byId("data").textContent);
const search = byId("search");
const details = byId("details");

function navigate(node) {
  location.hash = node ? addressOf(node) : "#overview";
}

const table = new Table(profile, navigate);
const picture = new Picture(profile, table.rows[0], navigate);

const focusDetails = () => details.querySelector("h2").focus();

function showSelection() {
  const node = nodeAt(profile, location.hash);
  const hadFocus = details.contains(document.activeElement);
  const parts = node ? nodeDetails(profile, node, picture.draws(node)) : overview(profile);
  details.replaceChildren(...parts.filter(Boolean));
  details.scrollTop = 0;
  if (hadFocus) focusDetails();
  document.title = node ? `${node.label} · ${profile.title}` : profile.title;
  table.select(node);
  picture.select(node);
}

function showMatches() {
  const matches = search.value.trim() ? new Set(findNodes(profile, search.value)) : null;
  byId("matches").textContent = matches ? `${withCommas(matches.size)} found` : "";
  if (matches && document.querySelector("main").dataset.layout === "picture") setLayout("both");
  table.filter(matches);
  picture.filter(matches);
  if (matches) table.moveTo(bestMatch(table.rows, search.value));
}

function setLayout(layout) {
  document.querySelector("main").dataset.layout = layout;
  for (const button of byId("layouts").children) {
    button.setAttribute("aria-pressed", button.value === layout);
  }
}

function focusPane(pane) {
  if (!pane.offsetParent) setLayout("both");
  pane.focus();
}

function clearSearchOrSelection() {
  if (search.value) {
    search.value = "";
    showMatches();
    table.select(table.selected);
  } else if (table.selected) {
    navigate(null);
  } else {
    search.blur();
  }
}

const SEARCH_KEYS = {
  ArrowDown: () => focusPane(table.grid),
  Enter: () => {
    table.selectAtCursor();
    focusPane(table.grid);
  },
  Escape: clearSearchOrSelection,
};

const PAGE_KEYS = {
  "/": () => {
    search.focus();
    search.select();
  },
  t: () => focusPane(table.grid),
  p: () => focusPane(picture.viewport),
  d: focusDetails,
  "[": () => history.back(),
  "]": () => history.forward(),
  Escape: clearSearchOrSelection,
};

function summary() {
  const { baseTotal, total, nodes, noun, graphNodes } = profile;
  const cost = baseTotal.known
    ? `${baseTotal.readable} → ${total.readable} (${profile.totalChange})`
    : total.readable;
  const size = counted(graphNodes, noun);
  return [
    total.known && (profile.metric === "seconds" ? cost : `${profile.metric}: ${cost}`),
    nodes.length < graphNodes ? `${withCommas(nodes.length)} of ${size}` : size,
  ]
    .filter(Boolean)
    .join(" · ");
}

document.addEventListener("keydown", (event) => {
  const action = (event.target === search ? SEARCH_KEYS : PAGE_KEYS)[event.key];
  if (!action || hasModifier(event) || event.isComposing) return;
  event.preventDefault();
  action();
});
window.addEventListener("hashchange", showSelection);
search.addEventListener("input", showMatches);
byId("back").addEventListener("click", () => history.back());
byId("forward").addEventListener("click", () => history.forward());
for (const button of byId("layouts").children) {
  button.addEventListener("click", () => setLayout(button.value));
}

search.placeholder = `Search ${counted(profile.nodes.length, profile.noun)}`;
byId("summary").textContent = summary();
showSelection();
