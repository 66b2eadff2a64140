// The switch between light and dark. The page follows the system's setting until it is used.

function prepareThemeSwitch(address) {
  const { dataset } = document.documentElement;
  if (dataset.theme === "gray") return;
  if (["light", "dark"].includes(address.get("theme"))) dataset.theme = address.get("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (dataset.theme === "auto" ? system.matches : dataset.theme === "dark");
  // The picture's dark colours are under a media query, which knows nothing of the switch.
  const darkRule = document.querySelector("#canvas > svg > style:last-of-type")?.sheet.cssRules[0];
  const update = () => {
    byId("dark").setAttribute("aria-pressed", isDark());
    if (darkRule) darkRule.media.mediaText = isDark() ? "all" : "not all";
  };
  system.addEventListener("change", update);
  byId("dark").addEventListener("click", () => {
    dataset.theme = isDark() ? "light" : "dark";
    address.amend({ theme: dataset.theme });
    update();
  });
  byId("dark").hidden = false;
  update();
}
