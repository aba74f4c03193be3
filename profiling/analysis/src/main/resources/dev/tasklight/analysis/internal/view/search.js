/** @import {Span, Task} from "./types.js" */
/** @import {Model} from "./model.js" */
/** @import {Part} from "./part.js" */

/** A field of a key as the CSV export has it, in JSON. */
const JSON_FIELD = /"([^"]+)":\s*("(?:[^"\\]|\\.)*"|\[[^\]]*\]|[^,}]*)/g;

/**
 * A term is "~" and any text, or "=" and a whole field, so that "=m=1" matches neither m=12 nor km=1.
 * Java's SearchTerm reads them in the same way.
 * @param {string} term
 */
function patternOf(term) {
  const literal = term.slice(1).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(term.startsWith("=") ? `(?<!\\w)${literal}(?![\\w.])` : literal, "i");
}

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
 * prints it, as the runtime does in `TRSM Mk[m=3, k=1] failed on rank 2: ...`, or with a key from the CSV export.
 * @param {string} query
 */
function termsOf(query) {
  /** @type {string[]} */
  const fields = [];
  const words = (query.includes('{""') ? query.replaceAll('""', '"').replace('"{', "{").replace(/\}"/, "}") : query)
    .replace(/\{".*\}/s, (json) => {
      for (const [, name, value] of json.matchAll(JSON_FIELD)) fields.push(`=${name}=${spelled(value)}`);
      return " ";
    })
    .replace(/^(?:the \w+ of )?(.+?)(?: failed)? on rank \d+(?::.*)?$/s, (_, task) => task.replace(/ (-?\d+)$/, " key=$1"))
    .replace(/(\w+=)?[\w$]+\[(?=\w+=)/g, " ")
    .split(/[\s,()[\]]+/)
    .filter(Boolean)
    .map((word) => (/^\w+=-?\d+$/.test(word) ? "=" : "~") + word);
  return [...words, ...fields];
}

/** One query, and what it has found. */
export class Search {
  /** @param {Model} model @param {string} query */
  constructor(model, query) {
    this.model = model;
    this.terms = termsOf(query);
    this.patterns = this.terms.map(patternOf);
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
