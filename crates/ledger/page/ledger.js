// The ledger's routes, as the one who has signed in. The token stays in this tab, and is no cookie, so
// no other site can make the browser send it.

import { draw, Refusal, request } from "./frame.js";

/** @typedef {{id: string, actor: string, wall: string, role: string}} Grant */
/** @typedef {{actor: string, is_administrator: boolean, grants: Grant[], matters: string[]}} Identity */
/** @typedef {{sender?: string | null, sent_at?: string | null, subject?: string | null}} Mail */
/**
 * @typedef {Mail & {
 *   id: string, wall: string, version: number, freshness: string, ingested_at: string, ingested_by: string,
 *   retain_until: string | null, held: boolean, attached_to: string | null,
 *   name?: string, format?: string | null, integrity?: string,
 * }} Source
 */
/** @typedef {{source: string, locator: string, untrusted_text: string | null, mail?: Mail}} Citation */
/**
 * @typedef {{
 *   id: string, claim: string, status: string, reviewed_by: string | null, state: string, freshness: string,
 *   risk: string, producer: string, via: string | null, observed_at: string, matter: string, walls: string[],
 *   subject: string | null, predicate: string | null, value: string | null, supersedes: string | null,
 *   effective: string | null, in_effect: boolean, contested_by: {id: string, value: string}[],
 *   citations: Citation[], warnings: string[],
 * }} Assertion
 */
/** @typedef {{id: string, items: Assertion[], passages: Citation[], sources: Source[]}} Pack */
/** @typedef {(params: URLSearchParams, me: Identity) => Promise<import("./frame.js").View>} Route */

const TOKEN = "token";

/**
 * @param {"GET" | "POST"} method
 * @param {string} path
 * @param {Record<string, unknown>} given
 */
export async function ask(method, path, given = {}, token = sessionStorage.getItem(TOKEN)) {
  try {
    return await request(method, `v1/${path}`, given, { authorization: `Bearer ${token}` });
  } catch (error) {
    if (error instanceof Refusal && error.status === 401 && isSignedIn()) signOut();
    throw error;
  }
}

export function isSignedIn() {
  return sessionStorage.getItem(TOKEN) !== null;
}

/** @param {string} token */
export async function signIn(token) {
  if (!/^[\x21-\x7e]+$/.test(token)) throw new Error("This is not a token.");
  await ask("GET", "whoami", {}, token);
  sessionStorage.setItem(TOKEN, token);
  await draw();
}

export function signOut() {
  sessionStorage.removeItem(TOKEN);
  return draw();
}
