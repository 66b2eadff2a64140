// The URL's fragment holds the page's whole state, so a view can be shared as a link and the
// browser's Back button works.

class Address {
  constructor(onChange) {
    this.onChange = onChange;
    this.step = -1;
    this.lastStep = 0;
    this.numberEntry();
    window.addEventListener("popstate", () => {
      this.numberEntry();
      onChange();
    });
  }

  /** Numbers each history entry, so that the page's Back key can stop before it leaves the page. */
  numberEntry() {
    if (history.state) {
      this.step = history.state.step;
      this.lastStep = Math.max(this.lastStep, this.step);
    } else {
      this.lastStep = ++this.step;
      history.replaceState({ step: this.step }, "");
    }
    this.values = new URLSearchParams(location.hash.slice(1));
    this.queryOnArrival = this.get("q");
  }

  get(key) {
    return this.values.get(key);
  }

  getAll(key) {
    return this.values.getAll(key);
  }

  /** A change is a text, a list of texts, true, or null or false to take the key out. */
  hashWith(changes) {
    const values = new URLSearchParams(this.values);
    for (const [key, change] of Object.entries(changes)) {
      values.delete(key);
      for (const value of [change].flat().filter(Boolean)) values.append(key, value);
    }
    values.sort();
    return `#${values}`;
  }

  urlWith(changes) {
    return location.href.replace(/#.*/, "") + this.hashWith(changes);
  }

  visit(changes, record) {
    const hash = this.hashWith(changes);
    if (hash !== this.hashWith({})) record(this.urlWith(changes));
    this.values = new URLSearchParams(hash.slice(1));
    this.onChange(changes);
  }

  go(changes) {
    this.visit(changes, (url) => {
      // What was typed since this entry's node was selected belongs to the next selection.
      if ("id" in changes && this.get("id")) {
        history.replaceState(history.state, "", this.urlWith({ q: this.queryOnArrival }));
      }
      this.queryOnArrival = "q" in changes ? changes.q : this.get("q");
      this.lastStep = ++this.step;
      history.pushState({ step: this.step }, "", url);
    });
  }

  /** Changes the address without adding an entry to the history. */
  amend(changes) {
    this.visit(changes, (url) => history.replaceState(history.state, "", url));
  }

  get hasBack() {
    return this.step > 0;
  }

  get hasForward() {
    return this.step < this.lastStep;
  }

  back() {
    if (this.hasBack) history.back();
  }

  forward() {
    if (this.hasForward) history.forward();
  }

  link(changes, attributes, ...content) {
    const made = element("a", { ...attributes, href: this.hashWith(changes) }, content);
    made.addEventListener("click", (event) => {
      if (hasModifier(event) || event.shiftKey) return;
      event.preventDefault();
      this.go(changes);
    });
    return made;
  }
}
