// What an administrator manages: grants and tokens, holds, and the log.

import { address, announce, button, confirmed, field, form, go, h, redraw, select, table, when } from "./frame.js";
import { ask } from "./ledger.js";
import { marks } from "./matter.js";

/** @import {Grant, Route, Source} from "./ledger.js" */
/** @typedef {{id: string, actor: string, expires_at: string, created_by: string}} Token */
/** @typedef {{seq: number, at: string, actor: string, operation: string, subject: string | null, decision: string}} Entry */

/** How many entries of the log are shown at first. */
const ENTRIES = 100;
/** How many sources are listed at once. */
const SOURCES = 50;

/**
 * @param {string} path
 * @param {Record<string, unknown>} given
 * @param {string} message
 */
async function change(path, given, message) {
  await ask("POST", path, given);
  await redraw(message);
}

async function grants() {
  /** @type {Grant[]} */
  const all = (await ask("GET", "grants")).grants;
  const [actor, wall, role] = [
    h("input", { required: true }),
    h("input", { required: true }),
    select(["member", "reviewer"]),
  ];
  const give = () =>
    change(
      "grant",
      { actor: actor.value, wall: wall.value, role: role.value },
      `${actor.value} is a ${role.value} behind ${wall.value}.`,
    );
  const rows = all.map(({ actor, wall, role }) => {
    const revoke = async () => {
      if (!(await confirmed(`${actor} will lose sight of ${wall}, and their packs will lapse.`, "Revoke it"))) return;
      await change("revoke", { actor, wall }, `${actor} is no longer behind ${wall}.`);
    };
    return [actor, wall, role, button("Revoke", revoke, "link")];
  });
  return [
    h("h2", {}, "Grants"),
    form("Grant", give, field("Actor", actor), field("Wall", wall), field("Role", role)),
    table(["Actor", "Wall", "Role", ""], rows, "Nobody has a grant."),
  ];
}

async function tokens() {
  /** @type {Token[]} */
  const all = (await ask("GET", "token/list")).tokens;
  const [actor, made] = [h("input", { required: true }), h("div", { role: "status" })];
  const create = async () => {
    const token = await ask("POST", "token/create", { actor: actor.value });
    made.replaceChildren(
      h("p", {}, `The token of ${token.actor}, which is shown only now:`),
      h("pre", {}, token.token),
    );
  };
  const rows = all.map((it) => {
    const revoke = async () => {
      if (!(await confirmed(`This token of ${it.actor} will stop working at once.`, "Revoke it"))) return;
      await change("token/revoke", { id: it.id }, `The token of ${it.actor} is revoked.`);
    };
    return [it.actor, h("code", {}, it.id), it.created_by, when(it.expires_at), button("Revoke", revoke, "link")];
  });
  return [
    h("h2", {}, "Tokens"),
    form("Create a token", create, field("For", actor)),
    made,
    table(["Actor", "Id", "Made by", "Until", ""], rows, ""),
  ];
}

/** @type {Route} */
export async function access() {
  return { title: "Access", content: (await Promise.all([grants(), tokens()])).flat() };
}

/** @type {Route} */
export async function holds(params) {
  /** @type {Source[]} */
  const all = (await ask("GET", "sources")).sources;
  const wanted = params.get("find") ?? "";
  const fits = (/** @type {Source} */ it) =>
    `${it.id} ${it.wall} ${it.name ?? ""}`.toLowerCase().includes(wanted.toLowerCase());
  const found = all.filter((it) => !it.attached_to && fits(it)).sort((a, b) => Number(b.held) - Number(a.held));
  const find = h("input", { value: wanted });
  const rows = found.slice(0, SOURCES).map((it) => {
    const toggle = () =>
      change("hold", { source: it.id, release: it.held }, `${it.name ?? it.id} is ${it.held ? "released" : "held"}.`);
    const name = h("div", {}, it.name && h("div", {}, it.name), h("code", { class: "faint" }, it.id));
    return [
      name,
      it.wall,
      it.ingested_at.slice(0, 10),
      marks(it),
      button(it.held ? "Release" : "Hold", toggle, "link"),
    ];
  });
  const about = h(
    "p",
    {},
    "A source that is held cannot be deleted, and does not expire. You see its name only with a grant for its wall.",
  );
  return {
    title: "Holds",
    content: [
      about,
      form("Find", () => go(address("holds", { find: find.value })), field("Name, id or wall", find)),
      table(["Source", "Wall", "Added", "", ""], rows, "There are no such sources."),
      found.length > SOURCES && h("p", {}, `These are the first ${SOURCES} of ${found.length}, the held ones first.`),
    ],
  };
}

/** @type {Route} */
export async function log(params) {
  const last = Number(params.get("last")) || ENTRIES;
  /** @type {Entry[]} */
  const entries = (await ask("GET", "audit", { last })).entries.reverse();
  const verify = async () => {
    /** @type {{faults: string[], entries: number, head: string}} */
    const it = await ask("GET", "audit", { verify: true });
    if (it.faults.length > 0) throw new Error(`The log is broken: ${it.faults.join("; ")}.`);
    announce(`The log is intact up to entry ${it.entries}, whose hash is ${it.head}.`);
  };
  const rows = entries.map((it) => [
    String(it.seq),
    when(it.at),
    it.actor,
    it.operation,
    it.subject && h("code", {}, it.subject),
    it.decision,
  ]);
  return {
    title: "Log",
    content: [
      h("p", {}, button("Check the chain", verify)),
      table(["Entry", "When", "Actor", "Operation", "Subject", "Decision"], rows, ""),
      entries.length === last &&
        h("p", {}, h("a", { href: address("log", { last: String(4 * last) }) }, "Older entries")),
    ],
  };
}
