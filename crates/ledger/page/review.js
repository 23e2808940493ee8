// What waits for a reviewer: assertions, and actions.

import { card, quotationsInContext } from "./evidence.js";
import { address, badge, button, confirmed, field, h, redraw, revealed, table, when } from "./frame.js";
import { ask } from "./ledger.js";

/** @import {Assertion, Identity, Route} from "./ledger.js" */
/** @typedef {{id: string, status: string, action: string, pack: string, proposer: string, approver: string | null, warnings: string[]}} Action */
/** @typedef {{at: string, status: string, actor: string, by_policy: boolean, reason: string | null}} Decided */

/** How many questions of the queue are on a page. */
const PAGE = 20;
/** An approver must see all of what will be done. */
const UNSEEN = /(?![\n\t]|\r\n)[\p{Cc}\p{Cf}]/gu;
/**
 * The reasons that are typed and not yet sent, which must outlast a decision on another card.
 * @type {Map<string, string>}
 */
const drafts = new Map();

/**
 * @param {Assertion} item
 * @param {Identity} me
 */
function decisions(item, me) {
  const reviews = item.walls.every((wall) => me.grants.some((it) => it.wall === wall && it.role === "reviewer"));
  if (!reviews || ["revoked", "superseded"].includes(item.status)) return null;
  const key = `${me.actor} ${item.id}`;
  const reason = h("input", { maxlength: "4000", value: drafts.get(key) ?? "" });
  reason.addEventListener("input", () => drafts.set(key, reason.value));
  /** @param {"accept" | "dispute" | "revoke"} decision */
  const decide = async (decision) => {
    if (decision !== "accept" && !reason.value.trim()) {
      reason.focus();
      throw new Error(`Give a reason to ${decision} it.`);
    }
    if (decision === "revoke" && !(await confirmed(`“${item.claim}” will leave packs for good.`, "Revoke it"))) return;
    const { status } = await ask("POST", "review", { id: item.id, decision, reason: reason.value.trim() || null });
    drafts.delete(key);
    await redraw(`“${item.claim}” is ${status}.`);
  };
  return h(
    "div",
    {},
    field("Reason", reason),
    h(
      "p",
      { class: "row" },
      button("Accept", () => decide("accept"), "primary"),
      button("Dispute", () => decide("dispute")),
      button("Revoke", () => decide("revoke"), "danger"),
    ),
  );
}

/**
 * Each assertion with those that contest it.
 * @param {Assertion[]} items
 */
function questions(items) {
  /** @type {Map<string, Assertion[]>} */
  const groups = new Map();
  for (const item of items) {
    const ids = [item.id, ...item.contested_by.map((it) => it.id)];
    const group = ids.map((id) => groups.get(id)).find(Boolean) ?? [];
    group.push(item);
    for (const id of ids) groups.set(id, groups.get(id) ?? group);
  }
  return [...new Set(groups.values())];
}

/** @type {Route} */
export async function queue(params, me) {
  const matter = params.get("matter");
  const all = questions((await ask("GET", "queue", { matter })).items);
  const first = Math.min(Number(params.get("from")) || 0, Math.max(all.length - 1, 0));
  const shown = all.slice(first, first + PAGE).map((group, at, page) => {
    const cards = group.map((it) => card(it, quotationsInContext(it), decisions(it, me)));
    const heading = group.length > 1 ? `Contested: ${group[0].subject}, ${group[0].predicate}` : "To decide";
    const isNew = group.length > 1 || page[at - 1]?.length !== 1;
    return h("section", {}, isNew && h("h2", {}, heading), h("div", { class: "sides" }, ...cards));
  });
  const matters = me.matters.map((it) =>
    it === matter ? h("strong", {}, it) : h("a", { href: address("review", { matter: it }) }, it),
  );
  const next = address("review", { ...Object.fromEntries(params), from: String(first + PAGE) });
  return {
    title: "Review",
    content: [
      h("p", {}, all.length > 0 ? `${all.length} waiting, the oldest first.` : "Nothing is waiting."),
      matters.length > 1 && h("p", { class: "row" }, h("a", { href: address("review") }, "All matters"), ...matters),
      ...shown,
      all.length > first + PAGE && h("a", { href: next }, "The next ones"),
    ],
  };
}

/** @type {Route} */
export async function assertion(params, me) {
  const id = params.get("id");
  /** @type {[Assertion, {versions: {claim: string | null, events: Decided[]}[]}]} */
  const [item, { versions }] = await Promise.all([ask("GET", "show", { id }), ask("GET", "history", { id })]);
  const rows = versions.flatMap(({ claim, events }) =>
    events.map((it) => [
      when(it.at),
      claim ?? "(erased)",
      `${it.status} by ${it.by_policy ? "policy" : it.actor}`,
      it.reason,
    ]),
  );
  return {
    title: "Assertion",
    content: [
      card(item, quotationsInContext(item), decisions(item, me)),
      h("h2", {}, "History"),
      table(["When", "Claim", "Status", "Reason"], rows, ""),
    ],
  };
}

/** @type {Route} */
export async function actions(_, me) {
  /** @type {Action[]} */
  const all = (await ask("GET", "action/list")).actions;
  const cards = all.map((it) => {
    const approve = async () => {
      await ask("POST", "action/approve", { id: it.id });
      await redraw("The action is approved.");
    };
    const mayApprove =
      it.status === "proposed" && it.proposer !== me.actor && me.grants.some((grant) => grant.role === "reviewer");
    return h(
      "article",
      { class: "card" },
      h("h3", {}, `Proposed by ${it.proposer}`),
      h("p", {}, it.approver ? badge(`approved by ${it.approver}`, "good") : badge("not approved", "doubt")),
      h("pre", {}, revealed(it.action, UNSEEN)),
      ...it.warnings.map((warning) => h("p", { class: "doubt" }, warning)),
      h(
        "p",
        { class: "row" },
        mayApprove && button("Approve", approve, "primary"),
        h("a", { href: address("pack", { id: it.pack }) }, "What it rests on"),
      ),
    );
  });
  return { title: "Actions", content: cards.length > 0 ? cards : [h("p", {}, "No action is waiting.")] };
}
