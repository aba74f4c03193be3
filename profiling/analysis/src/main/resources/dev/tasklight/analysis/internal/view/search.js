/** @import {Span, Task} from "./types.js" */
/** @import {Model} from "./model.js" */
/** @import {Part} from "./part.js" */

/** A field of a key as the CSV export has it, in JSON. */
const JSON_FIELD = /"([^"]+)":\s*("(?:[^"\\]|\\.)*"|\[[^\]]*\]|[^,}]*)/g;

/** @param {string} text */
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** So that "m=1" matches neither m=12 nor km=1. @param {string} text */
const whole = (text) => `(?<!\\w)${literal(text)}(?![\\w.])`;

/** A JSON value as a key spells it on the page. @param {string} json */
function spelled(json) {
  if (json.startsWith("[")) return json.replace(/,\s*/g, ", ");
  try {
    return json.startsWith('"') ? JSON.parse(json) : json.trim();
  } catch {
    return json.slice(1, -1);
  }
}

/**
 * What a name must hold to match a query. Besides plain words, that may be a task as the report
 * prints it, as the runtime does in `TRSM Mk[m=3, k=1] on rank 2`, or with a key from the CSV export.
 * The patterns mean the same in Java, since the server is sent them.
 * @param {string} query
 */
export function patternsOf(query) {
  /** @type {string[]} */
  const fields = [];
  const words = (query.includes('{""') ? query.replaceAll('""', '"').replace('"{', "{").replace(/\}"/, "}") : query)
    .replace(/\{".*\}/s, (json) => {
      for (const [, name, value] of json.matchAll(JSON_FIELD)) fields.push(whole(`${name}=${spelled(value)}`));
      return " ";
    })
    .replace(/(?<=[\])]) on rank \d+/, "")
    .replace(/(\w+=)?[\w$]+\[(?=\w+=)/g, " ")
    .split(/[\s,()[\]]+/)
    .filter(Boolean)
    .map((word) => (/^\w+=-?\d+$/.test(word) ? whole(word) : literal(word)));
  return [...words, ...fields].map((source) => new RegExp(source, "i"));
}

/** One query, and what it has found. */
export class Search {
  /** @param {Model} model @param {string} query */
  constructor(model, query) {
    this.model = model;
    this.patterns = patternsOf(query);
    /** Holds the results, once they have come. @type {?Part} */
    this.part = null;
    /** @type {WeakMap<Task | Span, boolean>} */
    this.known = new WeakMap();
  }

  /** @param {string} name */
  matchesName(name) {
    return this.patterns.every((pattern) => pattern.test(name));
  }

  /** @param {Task | Span} item */
  matches(item) {
    if (!this.known.has(item)) this.known.set(item, this.matchesName("key" in item ? this.model.name(item) : item.name));
    return Boolean(this.known.get(item));
  }
}
