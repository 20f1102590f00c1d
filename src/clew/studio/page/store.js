// What survives a reload. It is kept in the browser, which has room for a large map.

import { showError } from "./notices.js";
import { Refusal } from "./refusal.js";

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
  showError(new Refusal(`this browser will not keep your work over a reload: ${error.message}`));
  return null;
}

const database = await connect().catch(complain);

export async function recall(key) {
  return (
    database && settled(database.transaction(TABLE).objectStore(TABLE).get(key)).catch(complain)
  );
}

export function remember(key, value) {
  if (!database) return;
  const transaction = database.transaction(TABLE, "readwrite");
  transaction.onabort = () => complain(transaction.error);
  transaction.objectStore(TABLE).put(value, key);
  transaction.commit(); // At once, as the page may be about to go.
}
