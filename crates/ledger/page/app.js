// The ledger's page: signing in, and the way to each view.

import { access, holds, log } from "./admin.js";
import { address, button, field, form, h, start } from "./frame.js";
import { ask, isSignedIn, signIn, signOut } from "./ledger.js";
import { pack, question, sources } from "./matter.js";
import { actions, assertion, queue } from "./review.js";

/** @type {{name: string, route: import("./ledger.js").Route, label?: string, isAdministrators?: boolean}[]} */
const VIEWS = [
  { name: "review", route: queue, label: "Review" },
  { name: "actions", route: actions, label: "Actions" },
  { name: "ask", route: question, label: "Ask" },
  { name: "sources", route: sources, label: "Sources" },
  { name: "access", route: access, label: "Access", isAdministrators: true },
  { name: "holds", route: holds, label: "Holds", isAdministrators: true },
  { name: "log", route: log, label: "Log", isAdministrators: true },
  { name: "assertion", route: assertion },
  { name: "pack", route: pack },
];

/** @type {import("./frame.js").Route} */
async function welcome() {
  const token = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const advice = h("p", { class: "faint" }, "An administrator gives you a token. It is kept until this tab is closed.");
  return {
    title: "Sign in",
    content: [form("Sign in", () => signIn(token.value.trim()), field("Token", token, "wide")), advice],
  };
}

start(async (name) => {
  const brand = h("strong", {}, "onrecord ledger");
  if (!isSignedIn()) return { route: welcome, header: [brand] };
  /** @type {import("./ledger.js").Identity} */
  const me = await ask("GET", "whoami");
  const offered = VIEWS.filter((it) => me.is_administrator || !it.isAdministrators);
  const view = offered.find((it) => it.name === name) ?? offered[0];
  const links = offered.map(
    (it) => it.label && h("a", { href: address(it.name), "aria-current": it === view && "page" }, it.label),
  );
  return {
    route: (params) => view.route(params, me),
    header: [
      brand,
      h("nav", {}, ...links),
      h("span", { class: "faint" }, me.actor),
      button("Sign out", signOut, "link"),
    ],
  };
});
