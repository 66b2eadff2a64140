// The list of metrics. The page is built around one metric's picture and data, so it loads itself
// again when the address names another.

class Metrics {
  /** Puts in place the picture and the data of the metric that the address names. */
  constructor(address) {
    this.address = address;
    this.list = byId("metrics");
    this.first = this.list.querySelector("[selected]")?.value;
    this.templates = [...document.querySelectorAll("template[data-metric]")];
    this.loaded = this.wanted;
    const content = this.loaded?.content;
    this.json = (content?.lastElementChild ?? byId("data")).textContent;
    if (content) fill(byId("canvas"), content.firstElementChild);
    this.list.value = this.loaded?.dataset.metric ?? this.first;
    this.list.hidden = this.list.length < 2;
    this.list.addEventListener("change", () => this.choose(this.list.value));
    if (history.state.isChoosingMetric) this.list.focus();
  }

  /** The template of the metric in the address; undefined for the first metric. */
  get wanted() {
    return this.templates.find(({ dataset }) => dataset.metric === this.address.get("metric"));
  }

  get isUnknown() {
    const name = this.address.get("metric");
    return Boolean(name) && name !== this.first && !this.wanted;
  }

  choose(name) {
    this.address.go({ metric: name !== this.first && name, zoom: null });
  }

  /** Returns whether the page is about to load again. */
  reloadIfChanged() {
    if (this.wanted === this.loaded) return false;
    const isChoosingMetric = document.activeElement === this.list;
    history.replaceState({ ...history.state, isChoosingMetric }, "");
    location.reload();
    return true;
  }
}
