// What the pages share: elements, forms, requests, and the views that the address names.
// Every string becomes a text node. Nothing is ever parsed as HTML, and the page's policy forbids it.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {{title: string, content: Child[]}} View */
/** @typedef {(params: URLSearchParams) => Promise<View>} Route */

/** These would make text read in another order than it is stored. */
const OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;

/**
 * `text` with each match of `pattern` spelt out.
 * @param {string} text
 * @param {RegExp} pattern
 */
export function revealed(text, pattern) {
  return text.replace(pattern, (it) => `⟨U+${it.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`);
}

/** @param {Child[]} children */
function nodes(children) {
  return children.flatMap((it) => (it ? [typeof it === "string" ? revealed(it, OVERRIDES) : it] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean>} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** @param {string} selector */
function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Shows a message, which a screen reader also reads out.
 * @param {string} message
 * @param {"good" | "bad"} tone
 */
export function announce(message, tone = "good") {
  part("#status").className = tone;
  part("#status").replaceChildren(...nodes([message]));
}

/** @param {unknown} error */
export function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Runs `action` once at a time, and shows why it failed. The button keeps the focus meanwhile.
 * @param {Element} control
 * @param {() => unknown} action
 */
async function attempt(control, action) {
  if (control.ariaDisabled) return;
  control.ariaDisabled = "true";
  announce("");
  try {
    await action();
  } catch (error) {
    announce(describe(error), "bad");
  } finally {
    control.ariaDisabled = null;
  }
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export function button(label, action, kind = "") {
  const control = h("button", { type: "button", class: kind }, label);
  control.addEventListener("click", () => attempt(control, action));
  return control;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Child[]} fields
 */
export function form(label, action, ...fields) {
  const control = h("button", { class: "primary" }, label);
  const element = h("form", {}, ...fields, control);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(control, action);
  });
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 */
export function field(label, input, kind = "") {
  return h("label", { class: kind }, label, input);
}

/**
 * @param {string[]} options
 * @param {string | null} chosen
 */
export function select(options, chosen = null) {
  return h("select", {}, ...options.map((it) => h("option", { value: it, selected: it === chosen }, it)));
}

/**
 * @param {string} text
 * @param {"" | "good" | "doubt" | "bad"} tone
 */
export function badge(text, tone = "") {
  return h("span", { class: `badge ${tone}` }, text);
}

/**
 * @param {string[]} columns
 * @param {Child[][]} rows
 * @param {string} ifEmpty
 */
export function table(columns, rows, ifEmpty) {
  if (rows.length === 0) return h("p", { class: "faint" }, ifEmpty);
  const body = h("tbody");
  for (const row of rows) {
    body.append(h("tr", {}, ...row.map((cell, at) => h("td", { "data-column": columns[at] }, cell))));
  }
  return h("table", {}, h("thead", {}, h("tr", {}, ...columns.map((it) => h("th", { scope: "col" }, it)))), body);
}

/**
 * A time in UTC, to the minute.
 * @param {string} moment
 */
export function when(moment) {
  return `${moment.slice(0, 10)} ${moment.slice(11, 16)} UTC`;
}

/**
 * Asks before what cannot be undone. Escape and the first button both decline.
 * @param {string} question
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(question, verb) {
  const dialog = h("dialog", { "aria-label": verb }, h("p", {}, question));
  const choices = [button("Cancel", () => dialog.close()), button(verb, () => dialog.close(verb), "danger")];
  dialog.append(h("div", { class: "row" }, ...choices));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === verb);
    });
  });
}

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * The reply in JSON. One that has only a message is thrown.
 * @param {"GET" | "POST"} method
 * @param {string} path
 * @param {Record<string, unknown>} given What is null or undefined is left out.
 * @param {Record<string, string>} headers
 */
export async function request(method, path, given = {}, headers = {}) {
  const pairs = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  const query = new URLSearchParams(pairs.map(([name, value]) => [name, String(value)]));
  const body = JSON.stringify(Object.fromEntries(pairs));
  const sent = method === "GET" ? fetch(`${path}?${query}`, { headers }) : fetch(path, { method, headers, body });
  const response = await sent.catch(() => Promise.reject(new Error("The server does not answer.")));
  const reply = await response.json().catch(() => ({ message: `The server replied with status ${response.status}.` }));
  if (reply.message) throw new Refusal(reply.message, response.status);
  return reply;
}

/**
 * The address of a view.
 * @param {string} name
 * @param {Record<string, string>} params
 */
export function address(name, params = {}) {
  return `#${name}?${new URLSearchParams(params)}`;
}

/** @type {(name: string) => Promise<{route: Route, header: Child[]}>} */
let choose;
let latest = 0;

/** Draws the view that the address names, with the focus on its heading. */
export async function draw() {
  const turn = ++latest;
  const [name, query] = location.hash.slice(1).split("?");
  /** @type {View} */
  let view;
  /** @type {Child[] | undefined} */
  let header;
  part("main").ariaBusy = "true";
  try {
    const chosen = await choose(name);
    header = chosen.header;
    view = await chosen.route(new URLSearchParams(query));
  } catch (error) {
    view = { title: "This cannot be shown", content: [h("p", { class: "bad" }, describe(error))] };
  }
  if (turn !== latest) return;
  part("main").ariaBusy = null;
  if (header) part("header").replaceChildren(...nodes(header));
  const heading = h("h1", { tabindex: "-1" }, view.title);
  document.title = `${view.title} · onrecord`;
  part("main").replaceChildren(heading, ...nodes(view.content));
  heading.focus({ preventScroll: true });
}

/**
 * @param {string} message What has been done.
 */
export async function redraw(message) {
  await draw();
  announce(message);
}

/**
 * @param {string} target An address, as `address` makes it.
 * @param {string} message
 */
export function go(target, message = "") {
  history.pushState(null, "", target);
  scrollTo(0, 0);
  return redraw(message);
}

/** @param {typeof choose} chooser */
export function start(chooser) {
  choose = chooser;
  addEventListener("hashchange", () => redraw(""));
  draw();
}
