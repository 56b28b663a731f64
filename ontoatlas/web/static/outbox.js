// The queue of decisions that the server has not yet stored, and its synchronisation.
//
// A change is written to localStorage before it is shown, and removed only when the server has
// stored it or the curator has dismissed its conflict. Every page sends what remains. Several pages
// may send one change: the server answers a repeated `request_id` without storing it again.
"use strict";

const outbox = (() => {
  const KEY_PREFIX = "ontoatlas-change:";
  const POLL_MILLISECONDS = 2000;
  const TIMEOUT_MILLISECONDS = 20000;
  const UNDECIDED = { status: "proposed", predicate: "skos:exactMatch", comment: "", author: "" };
  const INVERSE_OF = { "skos:broadMatch": "skos:narrowMatch", "skos:narrowMatch": "skos:broadMatch" };

  const isReviewPage = Boolean(document.getElementById("review"));
  let atlas = document.getElementById("review")?.dataset.atlas;
  let storedStates = new Map();
  let version = "";
  let decidedCount = null;
  let transientError = "";
  let isSynchronizing = false;
  let timer;
  const listeners = [];

  // If the browser blocks the storage `name`, its content lasts only as long as the page.
  const openStorage = (name) => {
    try {
      window[name].setItem("ontoatlas-probe", "");
      window[name].removeItem("ontoatlas-probe");
      return window[name];
    } catch {
      return {};
    }
  };
  const storage = openStorage("localStorage");
  if (!(storage instanceof Storage)) addEventListener("beforeunload", (event) => listPending().length && event.preventDefault());

  const getPairKey = ({ subject, object }) => JSON.stringify([subject, object].sort());
  // Converts a state between the direction of `pair` and that of its key; it is its own inverse.
  const orientState = (state, pair) =>
    pair.subject <= pair.object ? state : { ...state, predicate: INVERSE_OF[state.predicate] ?? state.predicate };
  const isSameState = (left, right) =>
    left.status === right.status &&
    (left.status === "proposed" || left.comment === right.comment) &&
    (left.status !== "accepted" || left.predicate === right.predicate);

  const listChanges = () =>
    Object.keys(storage)
      .filter((key) => key.startsWith(KEY_PREFIX))
      .map((key) => JSON.parse(storage[key] ?? "null"))
      .filter((change) => change && (!atlas || change.atlas === atlas))
      .sort((left, right) => left.sequence - right.sequence);
  const listPending = () => listChanges().filter((change) => !change.conflict);
  const writeChange = (change) => (storage[KEY_PREFIX + change.id] = JSON.stringify(change));
  const removeChange = (change) => delete storage[KEY_PREFIX + change.id];
  const notifyListeners = () => {
    const changes = listChanges();
    for (const listener of listeners) listener({ changes, transientError, decidedCount });
  };

  const setStoredState = (pair, state) => storedStates.set(getPairKey(pair), orientState(state, pair));
  const getStoredState = (pair) => orientState(storedStates.get(getPairKey(pair)) ?? UNDECIDED, pair);
  // Returns the state that the curator sees: the last pending change, or else the stored state.
  const getState = (pair, changes = listChanges()) => {
    const change = changes.findLast((each) => !each.conflict && getPairKey(each) === getPairKey(pair));
    return change ? orientState(orientState(change.after, change), pair) : getStoredState(pair);
  };

  const dismissConflicts = (pair) => {
    for (const change of listChanges()) {
      if (change.conflict && getPairKey(change) === getPairKey(pair)) removeChange(change);
    }
    notifyListeners();
  };

  const enqueueChange = (pair, before, after, confirm = false) => {
    dismissConflicts(pair);
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const sequence = (listChanges().at(-1)?.sequence ?? 0) + 1;
    const { subject, object, title } = pair;
    writeChange({ id, sequence, atlas, subject, object, title, before, after, confirm });
    notifyListeners();
    synchronize();
  };

  const requestJson = async (url, options = {}) => {
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
    const isJson = response.headers.get("content-type")?.includes("json");
    const body = isJson ? await response.json() : { error: `the server answered ${response.status}` };
    return { status: response.status, isOk: response.ok && isJson, body };
  };

  const fetchDecisions = async () => {
    const { isOk, body } = await requestJson(`api/decisions?version=${version}`);
    if (!isOk) throw new Error(body.error);
    if (atlas && atlas !== body.atlas) throw new Error("the server now serves another atlas");
    ({ atlas, version } = body);
    if (!body.decisions) return;
    decidedCount = body.decisions.length;
    storedStates = new Map();
    for (const row of body.decisions) {
      const pair = { subject: row.subject_id, object: row.object_id };
      if (row.status === "rejected" && getStoredState(pair).status === "accepted") continue;
      const [predicate, author, authorId] = [row.predicate_curie, row.author_label, row.author_id];
      setStoredState(pair, { status: row.status, predicate, comment: row.comment ?? "", author, authorId });
    }
  };

  const sendChange = async (change) => {
    const { subject, object, before, after, confirm } = change;
    const { status, isOk, body } = await requestJson("api/decisions", {
      method: "POST",
      keepalive: true,
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({
        ...{ subject, object, confirm, request_id: change.id },
        ...{ status: after.status, predicate: after.predicate, comment: after.comment },
        ...{ author_label: after.author, author_id: after.authorId },
        ...{ previous_status: before.status, previous_predicate: before.predicate, previous_comment: before.comment },
      }),
    });
    if (isOk) {
      setStoredState(change, { ...after, comment: body.comment ?? "", author: body.author_label ?? "" });
      version = "";
      removeChange(change);
    } else if ([400, 404, 409, 422].includes(status)) {
      await fetchDecisions();
      recordConflict(change, body);
    } else {
      throw new Error(body.error);
    }
  };

  // The later changes of the pair assumed `change`, so the last one represents them all.
  const recordConflict = (change, { error, reason }) => {
    const changes = listPending().filter((each) => getPairKey(each) === getPairKey(change));
    if (!changes.some((each) => each.id === change.id)) return;
    const last = changes.at(-1);
    changes.forEach(removeChange);
    if (reason === "exact_match" && last.id !== change.id) {
      const before = getStoredState(last);
      if (!isSameState(before, last.after)) writeChange({ ...last, before });
    } else if (!isSameState(getStoredState(last), last.after) || getStoredState(last).author !== last.after.author) {
      writeChange({ ...last, conflict: error, reason });
    }
  };

  // Requests never overlap, so changes are stored in order and no response is older than the state.
  const synchronize = async () => {
    if (isSynchronizing || !(isReviewPage || listPending().length)) return;
    isSynchronizing = true;
    clearTimeout(timer);
    try {
      if (!atlas || transientError) await fetchDecisions();
      do {
        for (let change; (change = listPending()[0]); notifyListeners()) {
          await sendChange(change);
          transientError = "";
        }
        if (isReviewPage && !document.hidden) await fetchDecisions();
      } while (listPending().length);
      transientError = "";
    } catch (error) {
      const isNetworkError = error instanceof TypeError || error instanceof DOMException;
      transientError = isNetworkError ? "The server cannot be reached." : error.message;
    }
    isSynchronizing = false;
    timer = setTimeout(synchronize, POLL_MILLISECONDS);
    notifyListeners();
  };

  const createButton = (text, onClick) => Object.assign(document.createElement("button"), { textContent: text, onclick: onClick });
  const renderConflict = (change) => {
    const { title, after, conflict, reason } = change;
    const action = { accepted: "Accept", rejected: "Reject", proposed: "Clear" }[after.status];
    const line = document.createElement("p");
    line.append(`Not saved: ${action.toLowerCase()} ${title}, because ${conflict.replace(" (--confirm)", "")}. `);
    const retryChange = () => enqueueChange(change, getState(change), after, reason === "exact_match");
    if (isReviewPage) line.append(createButton(reason ? `${action} anyway` : "Retry", retryChange), " ");
    line.append(createButton("Dismiss", () => dismissConflicts(change)));
    return line;
  };
  const banner = Object.assign(document.createElement("div"), { id: "review-error", className: "error", role: "alert", hidden: true });
  let bannerContent = "";
  listeners.push(({ changes }) => {
    const conflicts = changes.filter((change) => change.conflict);
    const pendingCount = changes.length - conflicts.length;
    const message = transientError && pendingCount ? `Decisions not saved yet, and being retried: ${pendingCount}. ${transientError}` : "";
    const content = JSON.stringify([message, conflicts]);
    if (content === bannerContent) return;
    bannerContent = content;
    banner.replaceChildren(message, ...conflicts.map(renderConflict));
    banner.hidden = !message && !conflicts.length;
    if (isReviewPage || !banner.hidden) document.querySelector("main").append(banner);
  });

  for (const name of ["pageshow", "online", "focus", "storage"]) {
    addEventListener(name, () => {
      notifyListeners();
      synchronize();
    });
  }

  const addListener = (listener) => {
    listeners.push(listener);
    notifyListeners();
  };
  return { UNDECIDED, storage, openStorage, getPairKey, isSameState, setStoredState, getState, enqueueChange, dismissConflicts, addListener, requestJson };
})();
