// How an assertion and its quotations are drawn, wherever they appear.

import { address, badge, button, describe, h, when } from "./frame.js";
import { ask } from "./ledger.js";

/** @import {Assertion, Citation, Mail, Source} from "./ledger.js" */
/** @typedef {Citation & {about: Source, untrusted_before: string, untrusted_after: string}} InContext */

/** In characters: how much of the source is shown on each side of a quotation, until more is asked for. */
const NEAR = 160;

/** @param {Mail | undefined} mail */
export function headers(mail) {
  const parts = [mail?.sender, mail?.sent_at && when(mail.sent_at), mail?.subject];
  return parts.filter(Boolean).join(" · ");
}

/**
 * @param {Citation} citation
 * @param {Source | undefined} source
 */
export function quotation(citation, source) {
  const place = `${source?.name ?? citation.source}, ${citation.locator}`;
  const text = citation.untrusted_text;
  return h(
    "figure",
    {},
    h("figcaption", {}, place, citation.mail && h("div", {}, headers(citation.mail))),
    text === null ? h("p", { class: "bad" }, "Withheld, since the source gives orders.") : h("blockquote", {}, text),
  );
}

/** @param {InContext} it */
function inContext(it) {
  const figure = quotation(it, it.about);
  const [before, after] = [it.untrusted_before.trimStart(), it.untrusted_after.trimEnd()];
  /** @param {number} reach */
  const show = (reach) => {
    const start = before.length > reach ? `… ${before.slice(-reach).replace(/^\S{0,20}\s/, "")}` : before;
    const end = after.length > reach ? `${after.slice(0, reach).replace(/\s\S{0,20}$/, "")} …` : after;
    figure.querySelector("blockquote")?.replaceWith(h("blockquote", {}, start, h("mark", {}, it.untrusted_text), end));
  };
  show(NEAR);
  if (Math.max(before.length, after.length) > NEAR) {
    const more = button(
      "More of the source",
      () => {
        more.ariaExpanded = String(more.ariaExpanded !== "true");
        show(more.ariaExpanded === "true" ? Number.POSITIVE_INFINITY : NEAR);
      },
      "link",
    );
    more.ariaExpanded = "false";
    figure.append(more);
  }
  return figure;
}

/**
 * The bare quotations, which are put into their sources once those have been read.
 * @param {Assertion} item
 */
export function quotationsInContext(item) {
  const all = h("div", {}, ...item.citations.map((it) => quotation(it, undefined)));
  ask("GET", "context", { id: item.id }).then(
    (/** @type {{quotations: InContext[]}} */ reply) => all.replaceChildren(...reply.quotations.map(inContext)),
    (error) => all.append(h("p", { class: "bad" }, `The source could not be shown: ${describe(error)}`)),
  );
  return all;
}

/**
 * @param {Assertion} item
 * @param {import("./frame.js").Child[]} below
 */
export function card(item, ...below) {
  const status = item.status === "proposed" ? item.status : `${item.status} by ${item.reviewed_by ?? "policy"}`;
  const badges = [
    badge(status, item.status === "accepted" ? "good" : "doubt"),
    item.risk === "high" && badge("high risk"),
    item.contested_by.length > 0 && badge("contested", "bad"),
    !item.state.startsWith("SUPPORTED") && badge(item.state.toLowerCase().replaceAll("_", " "), "bad"),
    item.freshness === "STALE" && badge("stale source", "bad"),
    !item.in_effect && badge(`not in effect until ${item.effective}`, "doubt"),
  ];
  const origin = `From ${item.producer}${item.via ? ` via ${item.via}` : ""}, ${when(item.observed_at)}, in ${item.matter}. `;
  const rivals = item.contested_by.map((it) => it.value).join("; ");
  return h(
    "article",
    { class: "card", "aria-label": item.claim },
    h("h3", { dir: "auto" }, item.claim),
    h("p", { class: "row" }, ...badges),
    item.value !== null &&
      h("p", {}, `${item.subject}, ${item.predicate}: `, h("strong", {}, item.value), rivals && ` (against ${rivals})`),
    ...item.warnings.map((it) => h("p", { class: "doubt" }, it)),
    h(
      "p",
      { class: "faint" },
      origin,
      item.supersedes &&
        h(
          "span",
          {},
          "It replaces ",
          h("a", { href: address("assertion", { id: item.supersedes }) }, "an earlier one"),
          ". ",
        ),
      h("a", { href: address("assertion", { id: item.id }) }, "History"),
    ),
    ...below,
  );
}
