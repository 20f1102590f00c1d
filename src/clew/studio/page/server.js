// Asking the server, which holds every rule.

import { pack, unpack } from "../player/parcel.js";
import { clearError, whileBusy } from "./notices.js";
import { Refusal } from "./refusal.js";

const UNREACHABLE =
  "the studio’s server does not answer. Start clew studio again; your work is kept in this browser";

const GONE = 410;

let wasUnreachable = false;

export function ask(name, fields = {}, { signal } = {}) {
  return whileBusy(async (cancelled) => {
    const request = { method: "POST", body: pack(fields) };
    request.signal = AbortSignal.any(signal ? [cancelled, signal] : [cancelled]);
    let response, reply;
    try {
      response = await fetch(`/api/${name}`, request);
      reply = await (response.ok ? response.arrayBuffer() : response.text());
    } catch (error) {
      if (error.name === "AbortError") throw error;
      wasUnreachable = true;
      throw new Refusal(UNREACHABLE);
    }
    if (wasUnreachable) clearError();
    wasUnreachable = false;
    if (!response.ok) throw new Refusal(reply, { isGone: response.status === GONE });
    return unpack(reply);
  });
}

/** A function that runs the work given to it in turn, each once the last has ended. */
export function queue() {
  let last = Promise.resolve();
  return (work) => {
    const turn = last.then(work);
    last = turn.catch(() => {});
    return turn.then(); // Unlike `turn`, it counts as unhandled until its caller handles it.
  };
}

/** For work that brings something up to date: calls made meanwhile add up to one more run. */
export function coalesced(work) {
  let [isRunning, isStale] = [false, false];
  return async () => {
    isStale = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isStale) {
        isStale = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
