// What is known in a matter: its sources, and the pack for a question.

import { card, headers, quotation } from "./evidence.js";
import { address, announce, badge, button, field, form, go, h, select, table } from "./frame.js";
import { ask } from "./ledger.js";

/** @import {Citation, Pack, Route, Source} from "./ledger.js" */

const NO_MATTER = "You see no matter yet. It takes a grant, and a source behind that wall.";

/** @param {Source} source */
export function marks(source) {
  return h(
    "span",
    { class: "row" },
    source.freshness === "STALE" && badge("stale", "doubt"),
    source.format === null && badge("cannot be quoted", "doubt"),
    source.integrity === "SUSPECT" && badge("suspect", "doubt"),
    source.integrity === "CONTAMINATED" && badge("gives orders", "bad"),
    source.attached_to && badge("attachment"),
    source.held && badge("held"),
    source.retain_until && badge(`kept until ${source.retain_until}`),
  );
}

/**
 * As bytes of no type, so that the browser saves them and never shows them.
 * @param {Source} source
 */
async function download(source) {
  const { content } = await ask("GET", "save", { source: source.id });
  const bytes = Uint8Array.from(atob(content.base64), (it) => it.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  h("a", { href, download: source.name ?? source.id }).click();
  URL.revokeObjectURL(href);
}

/** @type {Route} */
export async function sources(params, me) {
  const matter = params.get("matter") ?? me.matters[0];
  if (!matter) return { title: "Sources", content: [NO_MATTER] };
  /** @type {Source[]} */
  const all = (await ask("GET", "sources", { matter })).sources;
  const rows = all.map((it) => [
    h("div", {}, it.name, h("div", { class: "faint" }, headers(it)), h("code", { class: "faint" }, it.id)),
    it.wall,
    String(it.version),
    `${it.ingested_at.slice(0, 10)} by ${it.ingested_by}`,
    marks(it),
    button("Download", () => download(it), "link"),
  ]);
  const chosen = select(me.matters, matter);
  return {
    title: "Sources",
    content: [
      form("Show", () => go(address("sources", { matter: chosen.value })), field("Matter", chosen)),
      table(["Source", "Wall", "Version", "Added", "", ""], rows, "It has no sources."),
    ],
  };
}

/** @param {Pack} it */
function contents(it) {
  const cited = (/** @type {Citation} */ citation) =>
    quotation(
      citation,
      it.sources.find(({ id }) => id === citation.source),
    );
  return [
    ...it.items.map((item) => card(item, ...item.citations.map(cited))),
    ...(it.passages.length > 0 ? [h("h2", {}, "Passages, which nobody has reviewed")] : []),
    ...it.passages.map((passage) => h("div", { class: "card" }, cited(passage))),
    h(
      "p",
      { class: "faint" },
      "A quotation was found in its source. That it bears out the claim is its producer's word. ",
      h("code", {}, it.id),
    ),
  ];
}

/** @type {Route} */
export async function question(_, me) {
  if (me.matters.length === 0) return { title: "Ask", content: [NO_MATTER] };
  const [matter, query, answer] = [select(me.matters), h("input", { required: true, maxlength: "4000" }), h("div")];
  const [semantic, passages] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const send = async () => {
    answer.replaceChildren();
    const given = {
      matter: matter.value,
      query: query.value,
      semantic: semantic.checked,
      passages: passages.checked ? 5 : 0,
    };
    /** @type {Pack & {abstained: boolean, truncated: boolean}} */
    const reply = await ask("POST", "pack", given);
    const why = reply.truncated
      ? "What bears on the question is too long for a pack."
      : "Nothing that you may see in this matter bears on the question.";
    const nothing = h("p", {}, why);
    answer.append(...(reply.abstained ? [nothing] : contents(reply)));
    announce(`${reply.items.length + reply.passages.length} found${reply.truncated ? ", and more was left out" : ""}.`);
  };
  const options = [
    h("label", { class: "check" }, semantic, "By meaning too"),
    h("label", { class: "check" }, passages, "With passages"),
  ];
  return {
    title: "Ask",
    content: [form("Ask", send, field("Matter", matter), field("Question", query, "wide"), ...options), answer],
  };
}

/** @type {Route} */
export async function pack(params) {
  return { title: "Pack", content: contents(await ask("GET", "show", { id: params.get("id") })) };
}
