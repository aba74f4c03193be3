/** Browsers limit how often a page may rewrite its address. */
const WRITE_DELAY_MS = 150;
/** Changes that follow each other faster than this are one gesture, and one step of the history. */
const GESTURE_MS = 1000;

/** New values by name. Null or "" removes a name. @typedef {Record<string, ?string>} Changes */

/** The whole view, kept in the URL's fragment, such as #timeline?from=0&to=900&pick=task:12. */
class Address {
  constructor() {
    this.tab = "";
    this.values = new URLSearchParams();
    /** @type {(() => void)[]} */
    this.listeners = [];
    this.timer = 0;
    this.changedMs = -Infinity;
    this.read();
    addEventListener("popstate", () => {
      this.read();
      this.notify();
    });
  }

  /** @param {string} name */
  get(name) {
    return this.values.get(name) ?? "";
  }

  /** Restores a part of the view now, and whenever a link or the history leads elsewhere. @param {() => void} restore */
  watch(restore) {
    this.listeners.push(restore);
    restore();
  }

  /** Goes to another view, as a step of the history. @param {Changes} changes @param {string} tab */
  visit(changes, tab = this.tab) {
    this.step(changes, tab);
    this.notify();
  }

  /** Records what the user has done, as a step of the history. @param {Changes} changes @param {string} tab */
  step(changes, tab = this.tab) {
    if (this.timer) this.write();
    this.tab = tab;
    this.apply(changes);
    this.changedMs = performance.now();
    if (this.fragment() !== location.hash) history.pushState(null, "", this.fragment());
  }

  /** Records one of a quick series of changes, such as zooming or typing. @param {Changes} changes */
  gesture(changes) {
    if (performance.now() - this.changedMs > GESTURE_MS) this.step(changes);
    else this.amend(changes);
    this.changedMs = performance.now();
  }

  /** Changes the current step of the history. @param {Changes} changes */
  amend(changes) {
    this.apply(changes);
    this.timer ||= setTimeout(() => this.write(), WRITE_DELAY_MS);
  }

  /** @param {Changes} changes */
  apply(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value) this.values.set(name, value);
      else this.values.delete(name);
    }
  }

  fragment() {
    const query = String(this.values).replaceAll("%3A", ":").replaceAll("%2C", ",");
    return `#${this.tab}${query && "?"}${query}`;
  }

  write() {
    clearTimeout(this.timer);
    this.timer = 0;
    history.replaceState(null, "", this.fragment());
  }

  read() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.changedMs = -Infinity;
    const [tab, ...query] = location.hash.slice(1).split("?");
    this.tab = tab || "overview";
    this.values = new URLSearchParams(query.join("?"));
  }

  notify() {
    this.listeners.forEach((restore) => restore());
  }
}

export const address = new Address();
