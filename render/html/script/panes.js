// The two panes, each with tabs for its views, and their switches.

const tabsOf = (pane) => byId(pane).querySelectorAll(".tabs button");

/** `views` has, for each pane, its views by name. One that the profile cannot have is null. */
function preparePanes(views, address) {
  const on = (target, changes) => target.addEventListener("click", () => address.go(changes()));
  for (const pane of Object.keys(views)) {
    for (const tab of tabsOf(pane)) {
      tab.hidden = !views[pane][tab.value];
      on(tab, () => ({ [pane]: tab.value }));
    }
    on(byId(`enlarge-${pane}`), () => ({ large: address.get("large") !== pane && pane }));
  }
  on(byId("invert"), () => ({ invert: !address.get("invert"), zoom: null }));
  on(byId("before"), () => ({ before: !address.get("before") }));
}

function showPanes(views, shown) {
  const press = (target, isPressed) => target.setAttribute("aria-pressed", isPressed);
  document.querySelector("main").dataset.large = shown.large ?? "";
  for (const pane of Object.keys(views)) {
    for (const tab of tabsOf(pane)) press(tab, tab.value === shown[pane]);
    for (const part of byId(pane).querySelectorAll("[data-views]")) {
      part.hidden = !part.dataset.views.split(" ").includes(shown[pane]);
    }
    press(byId(`enlarge-${pane}`), shown.large === pane);
  }
  press(byId("invert"), shown.isInverted);
  press(byId("before"), shown.hasWidthsBefore);
  byId("before").hidden ||= !shown.scope.base;
}
