// The page's entry point. Every view is drawn from the state in the address (address.js).

const address = new Address(show);
const metrics = new Metrics(address);
const profile = readProfile(metrics.json);
const contexts = profile.contexts ? new Contexts(profile) : null;
const times = profile.times ? new Times(profile.times) : null;
const search = byId("search");
const details = byId("details");

const whole = new Scope(profile, contexts, { ignored: [] });
const filters = new Filters(address, whole);
const timeline = times && new Timeline(address, times, filters);
let shown = { query: "" };

const views = {
  graph: { picture: new Picture(profile, address), neighbours: new Neighbours(address) },
  list: {
    table: new Table(address),
    flame: contexts && new Flame(address),
    tree: contexts && new Tree(address),
    lines: profile.lines && new Lines(address),
  },
};

const nodeAt = (key) => profile.nodesById.get(address.get(key)) ?? null;

function readScope() {
  const ignored = address.getAll("ignore").flatMap((id) => profile.nodesById.get(id) ?? []);
  const [focus, label, isRelative] = [nodeAt("focus"), filters.label, address.get("relative")];
  const span = times?.spanAround(address.get("time"));
  const isNarrowed = profile.canFocus && (focus || label || span || ignored.length > 0);
  const parts = [focus?.id, label, span?.text, isRelative, ignored.map(({ id }) => id)];
  const scopeKey = isNarrowed ? JSON.stringify(parts) : "";
  if (scopeKey === shown.scopeKey) return shown;
  const choice = { focus, ignored, label, span, isRelative: Boolean(isRelative) };
  return { scopeKey, scope: (isNarrowed ? new Scope(profile, contexts, choice) : whole).enter() };
}

/** The node that a view is about when none is selected. */
function defaultNodeOf({ focus, nodes }) {
  const byCost = (a, b) => Figure.compare(a[profile.sort], b[profile.sort]);
  const compare = profile.isComparison ? (a, b) => compareFindings(profile, a, b) : byCost;
  return focus ?? nodes.reduce((best, node) => (compare(node, best) > 0 ? node : best), nodes[0]);
}

function readAddress() {
  const { scope, scopeKey } = readScope();
  const selected = nodeAt("id");
  const query = address.get("q") ?? "";
  const isSameSearch = query === shown.query && scope === shown.scope;
  const viewAt = (pane) => Object.keys(views[pane]).find((name) => name === address.get(pane));
  // The picture is of the whole run, and has only some of the nodes.
  const fitsPicture = !scope.isNarrowed && (!selected || views.graph.picture.draws(selected));
  const matches = isSameSearch ? shown.matches : findNodes(scope.nodes, query);
  return {
    address,
    scope,
    scopeKey,
    selected,
    defaultNode: (scope === shown.scope && shown.defaultNode) || defaultNodeOf(scope),
    query,
    matches,
    // The matches to bring into view, which there are only just after the search changed.
    sought: matches && query !== shown.query ? bestFirst(matches) : [],
    graph: viewAt("graph") ?? (fitsPicture ? "picture" : "neighbours"),
    list: views.list[viewAt("list")] ? viewAt("list") : "table",
    large: address.get("large"),
    sort: address.get("sort"),
    zoom: address.get("zoom")?.split(".").map(Number) ?? [],
    isInverted: Boolean(address.get("invert")) !== Boolean(profile.isInverted),
    hasWidthsBefore: profile.isComparison && Boolean(address.get("before")),
  };
}

/** Warns of anything that the address names but this profile does not have. */
function warnOfUnknownNames() {
  const ids = ["id", "focus", "ignore"].flatMap((key) => address.getAll(key));
  const unknown = [...new Set(ids)].filter((id) => !profile.nodesById.has(id));
  const offer = (id) => address.link({ id: null, q: id, list: null }, {}, "Search for it");
  const absent = LABEL_KEYS.filter((key) => address.get(key) && !filters.label);
  const time = address.get("time");
  const sentences = [
    unknown.map((id) => [`This page has no ${profile.noun} “${id}”. `, offer(id), " "]),
    absent.map((key) => `There is no ${key} “${address.get(key)}” to choose. `),
    time && !times?.boundsAround(time) ? `This page has no span of time “${time}”. ` : [],
    metrics.isUnknown ? `This page does not hold the metric “${address.get("metric")}”.` : [],
  ].flat();
  fill(byId("notice"), sentences).hidden = !sentences.length;
}

function showDetails(last) {
  const { selected, scope } = shown;
  if (selected === last.selected && scope === last.scope) return;
  const hadFocus = details.contains(document.activeElement);
  fill(details, selected ? nodeDetails(shown, selected) : overview(shown, views));
  details.scrollTop = 0;
  if (hadFocus) focusDetails();
  document.body.classList.toggle("has-selection", Boolean(selected));
  document.title = joined(" · ", selected?.label, profile.title);
}

function show(changes = {}) {
  if (metrics.reloadIfChanged()) return;
  const last = shown;
  shown = readAddress();
  if (search.value !== shown.query) search.value = shown.query;
  byId("matches").textContent = shown.matches ? `${withCommas(shown.matches.size)} found` : "";
  byId("back").disabled = !address.hasBack;
  byId("forward").disabled = !address.hasForward;
  warnOfUnknownNames();
  timeline?.show(shown);
  filters.show(shown);
  showDetails(last);
  showPanes(views, shown);
  for (const pane of Object.keys(views)) {
    const isMoved = shown[pane] !== last[pane] || shown.large !== last.large;
    const isSelecting = "id" in changes || shown.selected !== last.selected || isMoved;
    views[pane][shown[pane]].show(shown, isSelecting);
  }
}

const focusDetails = () => details.querySelector("h2").focus();

function openView(pane, name) {
  if (!views[pane][name]) return;
  const large = shown.large === pane && pane;
  if (shown[pane] !== name || shown.large) address.go({ [pane]: name, large });
  views[pane][name].element.focus();
}

function selectBestMatch() {
  const { table } = views.list;
  table.show(shown, false);
  if (!shown.matches) table.chooseAtCursor();
  else if (shown.matches.size) table.choose(table.rows[0]);
  const pane = shown.large === "graph" ? "graph" : "list";
  views[pane][shown[pane]].element.focus();
}

function clearSearchOrSelection() {
  if (shown.query) address.amend({ q: null });
  else if (address.get("id")) address.go({ id: null });
  else search.blur();
}

const SEARCH_KEYS = {
  ArrowDown: () => openView("list", "table"),
  Enter: selectBestMatch,
  Escape: clearSearchOrSelection,
};

const PAGE_KEYS = {
  "/": () => {
    search.focus();
    search.select();
  },
  p: () => openView("graph", "picture"),
  n: () => openView("graph", "neighbours"),
  t: () => openView("list", "table"),
  f: () => openView("list", "flame"),
  r: () => openView("list", "tree"),
  l: () => openView("list", "lines"),
  d: focusDetails,
  s: () => timeline?.focus(),
  o: () => filters.toggleFocus(),
  x: () => filters.toggleIgnoring(),
  "[": () => address.back(),
  "]": () => address.forward(),
  Escape: clearSearchOrSelection,
};

document.addEventListener("keydown", (event) => {
  pressKey(event, event.target === search ? SEARCH_KEYS : PAGE_KEYS);
});
search.addEventListener("input", () =>
  address.amend({ q: search.value, large: shown.large === "list" && "list" }),
);
byId("back").addEventListener("click", () => address.back());
byId("forward").addEventListener("click", () => address.forward());
byId("overview").addEventListener("click", () => address.go({ id: null }));
preparePanes(views, address);
prepareThemeSwitch(address);

search.placeholder = `Search ${counted(profile.nodes.length, profile.noun)}`;
byId("summary").textContent = summary(profile);
if (profile.isComparison) fill(byId("headline"), headline(profile, address));
show();
