// What survives a reload. It is kept in the browser, which has room for a large map.

import { showError } from "../shell/notices.js";
import { UserError } from "../shell/user_error.js";

const TABLE = "work-1"; // The number is the version of what is stored.

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open("clew-studio", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
  return settled(request);
}

function complain(error) {
  showError(new UserError(`this browser will not keep your work over a reload: ${error.message}`));
  return null;
}

const database = await connect().catch(complain);
const standIn = new Map(); // Without a database, work is kept for as long as the page.

const table = () => database.transaction(TABLE).objectStore(TABLE);

export async function recall(key) {
  return database ? settled(table().get(key)).catch(complain) : structuredClone(standIn.get(key));
}

/** The values whose keys begin with a prefix. */
export async function recallAll(prefix) {
  if (database) return settled(table().getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));
  return [...standIn].filter(([key]) => key.startsWith(prefix)).map(([, value]) => value);
}

/** Each of the `values` under its key, all or none. One that is undefined is deleted. */
export function remember(values) {
  if (!database) return Object.entries(values).forEach(rememberForNow);
  const transaction = database.transaction(TABLE, "readwrite");
  transaction.onabort = () => complain(transaction.error);
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined) transaction.objectStore(TABLE).delete(key);
    else transaction.objectStore(TABLE).put(value, key);
  }
  transaction.commit(); // At once, as the page may be about to go.
}

function rememberForNow([key, value]) {
  if (value === undefined) standIn.delete(key);
  else standIn.set(key, value);
}

/** What this tab alone remembers. A browser that blocks storage throws even at the name. */
export const tabStorage = (() => {
  try {
    return sessionStorage;
  } catch {
    return {};
  }
})();
