// Keeps the requests that are under way equal to those that the tab wants. Dropping one stops its
// search, and one that gets no answer is sent again until the server is back.
import { answered, failed, refused, wanted } from "./requests.js";

const RETRY_MILLISECONDS = 1000, SLOW_MILLISECONDS = 1500;
const UNAVAILABLE = 503;

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const post = (question, body, signal) => fetch(`/api/${question}`, { method: "POST", body: JSON.stringify(body), signal });

export function makeClient(tab, changed) {
  const underWay = new Map();

  async function send({ key, question, body, delay }, signal) {
    if (delay) await pause(delay);
    while (!signal.aborted) {
      const reply = await post(question, body, signal).catch(() => null);
      const answer = await reply?.json().catch(() => undefined);
      if (signal.aborted) return;
      const settled = reply && reply.status !== UNAVAILABLE && (answer !== undefined || !reply.ok);
      if (!settled) failed(tab, key);
      else if (reply.ok) answered(tab, key, answer);
      else refused(tab, key, answer?.error ?? `The server failed with status ${reply.status}.`);
      if (settled) underWay.delete(key);
      changed();
      if (settled) return;
      await pause(RETRY_MILLISECONDS);
    }
  }

  // Only the server knows whether a long wait is for its compiler.
  async function watch() {
    for (;;) {
      await pause(RETRY_MILLISECONDS);
      const slow = [...underWay.values()].some(({ since }) => performance.now() - since > SLOW_MILLISECONDS);
      const compiling = slow && (await fetch("/compiling").then((reply) => reply.json()).catch(() => false));
      if (compiling === client.compiling) continue;
      client.compiling = compiling;
      changed();
    }
  }

  const client = {
    compiling: false,
    sync() {
      const requests = new Map(wanted(tab).map((request) => [request.key, request]));
      for (const [key, { controller }] of underWay) {
        if (requests.has(key)) continue;
        controller.abort();
        underWay.delete(key);
      }
      for (const [key, request] of requests) {
        if (underWay.has(key)) continue;
        const controller = new AbortController();
        underWay.set(key, { controller, since: performance.now() });
        send(request, controller.signal);
      }
    },
  };
  watch();
  return client;
}
