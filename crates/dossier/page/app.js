// The dossiers' page: the list, a brief with its history, and what changed between two snapshots.

import { address, announce, badge, button, confirmed, go, h, request, start, table, when } from "./frame.js";

/** @import {Route} from "./frame.js" */
/** @typedef {{name: string, purpose: string, snapshot: number, taken: string, is_stale: boolean, every_seconds: number | null}} Entry */
/** @typedef {{label: string, text: string, cites: number[], remark: string | null}} Line */
/** @typedef {{number: number, url: string, particulars: string, quotations: string[]}} Reference */
/**
 * @typedef {{
 *   name: string, purpose: string, snapshot: number, dateline: string, warning: string | null, notice: string,
 *   one_line: Line, sections: {heading: string, lines: Line[]}[], sources: Reference[],
 * }} Brief
 */
/** @typedef {{snapshot: number, taken: string}} Mark */
/** @typedef {{predicate: string, value: string, sources: string[]}} Said */
/**
 * @typedef {{
 *   from: Mark | null, to: Mark, new: Said[], changed: {was: Said, is: Said}[], no_longer_said: Said[],
 *   not_checked: Said[], failures: string[],
 * }} Diff
 */

/** @type {Route} */
async function list() {
  /** @type {{dossiers: Entry[], unreadable?: string[]}} */
  const { dossiers, unreadable = [] } = await request("GET", "api/list");
  const rows = dossiers.map((it) => [
    h("a", { href: address("brief", { name: it.name }) }, it.name),
    it.purpose,
    `${it.snapshot}, of ${it.taken.slice(0, 10)}`,
    h("span", { class: "row" }, it.is_stale && badge("stale", "doubt"), it.every_seconds !== null && badge("watched")),
  ]);
  return {
    title: "Dossiers",
    content: [
      table(["Name", "Purpose", "Snapshot", ""], rows, "There are none. `onrecord dossier build` makes one."),
      ...unreadable.map((why) => h("p", { class: "bad" }, `Not read: ${why}`)),
    ],
  };
}

/** @param {Line} line */
function said({ label, text, cites, remark }) {
  const marks = cites.map((it) => `[${it}]`).join("");
  return [
    label && h("strong", {}, `${label} `),
    text,
    h("span", { class: "faint" }, ` ${marks}`, remark && ` (${remark})`),
  ];
}

/** @param {Reference} source */
function reference({ number, url, particulars, quotations }) {
  const link = /^https?:/.test(url) ? h("a", { href: url, rel: "noreferrer" }, url) : url;
  const quoted = quotations.map((it) => h("blockquote", {}, it));
  return h("div", { class: "card" }, `[${number}] `, link, h("p", { class: "faint" }, particulars), ...quoted);
}

/** @param {string} name */
function controls(name) {
  const refresh = async () => {
    announce("Reading its sources…");
    /** @type {Diff} */
    const diff = (await request("POST", "api/refresh", { name })).diff;
    await go(address("diff", { name, to: String(diff.to.snapshot) }), `Snapshot ${diff.to.snapshot} is taken.`);
  };
  const forget = async () => {
    if (!(await confirmed(`${name} will be erased with all its snapshots.`, "Forget it"))) return;
    await request("POST", "api/forget", { name, yes: true });
    await go(address("list"), `${name} is forgotten.`);
  };
  return h("p", { class: "row" }, button("Refresh", refresh, "primary"), button("Forget", forget, "danger"));
}

/** @type {Route} */
async function brief(params) {
  const name = params.get("name") ?? "";
  /** @type {Brief} */
  const it = (await request("GET", "api/show", { name, snapshot: params.get("snapshot") })).brief;
  /** @type {Mark[]} */
  const history = (await request("GET", "api/history", { name })).snapshots;
  const rows = history.map(({ snapshot, taken }) => [
    snapshot === it.snapshot
      ? `${snapshot}, shown here`
      : h("a", { href: address("brief", { name, snapshot: String(snapshot) }) }, `Snapshot ${snapshot}`),
    when(taken),
    snapshot > 1 && h("a", { href: address("diff", { name, to: String(snapshot) }) }, "What changed"),
  ]);
  return {
    title: it.name,
    content: [
      h("p", { class: "faint" }, `${it.dateline} · Purpose: ${it.purpose}`),
      it.warning && h("p", { class: "doubt" }, it.warning),
      controls(name),
      h("p", { class: "card" }, ...said(it.one_line)),
      ...it.sections.flatMap(({ heading, lines }) => [
        h("h2", {}, heading),
        h("ul", {}, ...lines.map((line) => h("li", {}, ...said(line)))),
      ]),
      it.sources.length > 0 && h("h2", {}, "Sources"),
      ...it.sources.map(reference),
      h("h2", {}, "History"),
      table(["Snapshot", "Taken", ""], rows, ""),
      h("p", { class: "faint" }, it.notice),
    ],
  };
}

/** @type {Route} */
async function diff(params) {
  const name = params.get("name") ?? "";
  /** @type {Diff} */
  const it = (await request("GET", "api/diff", { name, to: params.get("to") })).diff;
  const row = (/** @type {string} */ change, /** @type {Said} */ fact, value = fact.value) => [
    change,
    fact.predicate,
    value,
    fact.sources.join(", "),
  ];
  const rows = [
    ...it.new.map((fact) => row("New", fact)),
    ...it.changed.map(({ was, is }) => row("Changed", is, `${was.value} → ${is.value}`)),
    ...it.no_longer_said.map((fact) => row("No longer said", fact)),
    ...it.not_checked.map((fact) => row("Not checked, since its source was not read", fact)),
  ];
  const span = `${it.from ? `From snapshot ${it.from.snapshot} of ${when(it.from.taken)} to` : "The first is"} snapshot ${it.to.snapshot} of ${when(it.to.taken)}. `;
  return {
    title: `${name}: what changed`,
    content: [
      h("p", {}, span, h("a", { href: address("brief", { name }) }, "The brief")),
      table(["Change", "Fact", "Value", "Sources"], rows, "Nothing that was read has changed."),
      ...it.failures.map((why) => h("p", { class: "doubt" }, `Not read: ${why}`)),
    ],
  };
}

const ROUTES = new Map(Object.entries({ brief, diff }));

start(async (name) => ({
  route: ROUTES.get(name) ?? list,
  header: [
    h("strong", {}, "onrecord dossier"),
    h("nav", {}, h("a", { href: address("list"), "aria-current": !ROUTES.has(name) && "page" }, "Dossiers")),
  ],
}));
