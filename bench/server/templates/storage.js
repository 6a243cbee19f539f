// Keeps a tab's games. The session's storage carries them over a reload. A copy in the lasting
// storage, which the tab holds a lock on while it lives, lets the next tab adopt them once it is closed.
import { adopt, emptyKept } from "./tab.js";
import { readKept } from "./upgrade.js";

const OWN = "rexlab", NAME = "rexlab.name", COPY = "rexlab.tab.", UNREAD = "rexlab.unread.";

// Resolves to whether the lock was free. It is then held until `work` is done.
const withLock = (name, work) => new Promise((resolve) => {
  navigator.locks.request(name, { ifAvailable: true }, (lock) => {
    resolve(!!lock);
    return lock && work();
  });
});

// `keep` says whether the games were stored. `lost` is true if stored ones could not be read.
export async function openStorage(offer) {
  let kept = emptyKept(offer), name, lost = false, written;

  function keep() {
    const text = JSON.stringify(kept);
    try {
      if (text !== written) {
        sessionStorage.setItem(OWN, text);
        localStorage.setItem(name, text);
      }
      written = text;
      return true;
    } catch {
      return false;
    }
  }

  try {
    const text = sessionStorage.getItem(OWN);
    try {
      if (text) kept = readKept(text, offer);
    } catch {
      lost = true;
      sessionStorage.setItem(UNREAD + Date.now(), text);
    }
    // A duplicated tab begins with the name of one that still lives.
    name = (!lost && sessionStorage.getItem(NAME)) || COPY + crypto.randomUUID();
    while (!(await withLock(name, () => new Promise(() => {})))) name = COPY + crypto.randomUUID();
    sessionStorage.setItem(NAME, name);
    for (const other of Object.keys(localStorage).filter((key) => key.startsWith(COPY) && key !== name)) {
      await withLock(other, () => {
        const copy = localStorage.getItem(other);
        try {
          adopt(kept, readKept(copy, offer), offer);
        } catch {
          return; // it stays, for a rexlab that can read it
        }
        localStorage.removeItem(other);
        if (!keep()) localStorage.setItem(other, copy);
      });
    }
  } catch {
    // The browser allows no storage, which `keep` reports.
  }
  return { kept, keep, lost };
}
