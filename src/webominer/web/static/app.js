// Forms that call the API, parts of a page that then refresh, and the progress of crawls.
//
// <form data-api="POST /api/v1/…"> sends its fields as JSON; a name that ends in [] makes a list. Afterwards it goes to
// data-then, in which {key} is a value of the answer, or else every [data-live] element is loaded again. An answer with
// an Undo header can be taken back from its toast.

const TOAST_MILLISECONDS = 5000;
const UNDO_MILLISECONDS = 15000;
const DOUBLE_CLICK_MILLISECONDS = 500;
const POLL_MILLISECONDS = 500;
const ACTIVE = ["waiting", "running", "stopping"];
const CONTROLS = "a[href], button:not(:disabled), input:not([type=hidden]), select";

let toastTimer;
let refreshes = 0;
let lastClick = -Infinity;

function toast(message, undo) {
  const element = document.querySelector(".toast");
  element.textContent = message;
  if (undo) element.append(Object.assign(document.createElement("button"), { textContent: "Undo", ariaKeyShortcuts: "u", onclick: () => takeBack(undo) }));
  holdStill(element);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), undo ? UNDO_MILLISECONDS : TOAST_MILLISECONDS);
}

async function takeBack(address) {
  document.querySelector(".toast").replaceChildren();
  await call("POST", address).then(refresh).then(() => toast("It is undone."), (error) => toast(error.message));
}

async function call(method, address, body) {
  const request = { method, headers: { "Content-Type": "application/json" }, body: body && JSON.stringify(body) };
  const response = await fetch(address, request).catch(() => {
    throw new Error("The dashboard does not answer; check that it is still running.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw Object.assign(new Error(answer.detail ?? "Something went wrong; the dashboard's terminal says what."), { field: answer.field });
  return { answer, undo: response.headers.get("Undo") };
}

function fieldsOf(form, submitter) {
  const body = {};
  const sendsBlanks = "sendsBlanks" in form.dataset;
  for (const box of sendsBlanks ? form.querySelectorAll("[type=checkbox]") : []) body[box.name] = false;
  for (const [name, value] of new FormData(form, submitter)) {
    if (!value.trim() && !sendsBlanks) continue;
    if (name.endsWith("[]")) (body[name.slice(0, -2)] ??= []).push(value.trim());
    else body[name] = value;
  }
  return body;
}

// What slides under the pointer must not get the second half of a double click.
function holdStill(region) {
  const left = lastClick + DOUBLE_CLICK_MILLISECONDS - performance.now();
  for (const button of left > 0 ? region.querySelectorAll("button") : []) {
    button.ariaDisabled = "true";
    setTimeout(() => (button.ariaDisabled = null), left);
  }
}

// The controls that do the same as this one, each for its own row.
function peers(region, control) {
  const role = (each) => [each.tagName, each.name, each.tagName === "A" ? each.className : each.tagName === "BUTTON" && each.textContent].join();
  return [...region.querySelectorAll(CONTROLS)].filter((each) => role(each) === role(control));
}

// The keyboard's focus stays on the same kind of control in the same place, which in a queue is the next item's.
function swap(region, fresh) {
  const focused = document.activeElement;
  const place = region.contains(focused) ? peers(region, focused).indexOf(focused) : -1;
  const scrolled = region.querySelector(".scroller");
  const [left, top] = [scrolled?.scrollLeft, scrolled?.scrollTop];
  region.replaceWith(fresh);
  holdStill(fresh);
  fresh.querySelector(".scroller")?.scrollTo(left, top);
  if (place < 0) return;
  const successor = peers(fresh, focused).slice(0, place + 1).at(-1) ?? Object.assign(fresh, { tabIndex: -1 });
  successor.focus({ preventScroll: true });
}

export async function refresh() {
  const turn = ++refreshes;
  const html = await (await fetch(location.href)).text();
  if (turn !== refreshes) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (fresh) swap(region, fresh);
  }
  document.dispatchEvent(new Event("refreshed"));
}

function complain(form, { message, field }) {
  const marked = form.elements[field] ?? form.elements[`${field}[]`];
  if (marked?.focus) Object.assign(marked, { ariaInvalid: "true" }).focus();
  if (form.closest("table") || !form.querySelector("input:not([type=hidden]), select, textarea")) return toast(message);
  const note = Object.assign(document.createElement("p"), { className: "note bad", role: "alert", textContent: message });
  form.append(note);
}

async function send(form, submitter) {
  const { api, then, busy, confirm: question } = form.dataset;
  if (form.ariaBusy === "true" || (question && !confirm(question))) return;
  const done = submitter?.dataset.done ?? form.dataset.done;
  const button = form.querySelector("button");
  const label = button?.textContent;
  form.querySelector("[role=alert]")?.remove();
  for (const field of form.elements) field.ariaInvalid = null;
  form.ariaBusy = "true";
  if (busy) button.textContent = busy;
  try {
    const { answer, undo } = await call(...api.split(" "), fieldsOf(form, submitter));
    if (then) {
      if (done) sessionStorage.setItem("toast", JSON.stringify([done, undo]));
      return location.assign(then.replace(/{(\w+)}/g, (_, key) => encodeURIComponent(answer[key])));
    }
    if ("reset" in form.dataset) form.reset();
    form.closest("dialog")?.close();
    await refresh();
    if (done) toast(done, undo);
  } catch (error) {
    complain(form, error);
  } finally {
    form.ariaBusy = null;
    if (busy) button.textContent = label;
  }
}

// A view's address holds only the fields that were filled in, so that it is fit to share.
function navigate(form) {
  const address = new URL(form.action);
  address.search = "";
  for (const field of form.elements) {
    const isGiven = field.name && field.value.trim() && (field.type !== "checkbox" || field.checked);
    if (isGiven) address.searchParams.append(field.name, (field.dataset.prefix ?? "") + field.value.trim());
  }
  location.assign(address);
}

// A page with [data-crawls] shows crawls, also those that the schedule begins while it is open.
async function followCrawls() {
  const holder = document.querySelector("[data-crawls]");
  if (!holder || document.hidden) return;
  const { answer } = await call("GET", "/api/v1/crawls?limit=500");
  const active = answer.items.filter((crawl) => ACTIVE.includes(crawl.status) && [crawl.shop, ""].includes(holder.dataset.crawls));
  const cards = [...document.querySelectorAll("[data-crawl]")];
  const crawlOf = (card) => active.find((crawl) => crawl.id === Number(card.dataset.crawl));
  const isNewer = (crawl) => crawl.id > Number(holder.dataset.newest) && [crawl.shop, ""].includes(holder.dataset.crawls);
  if (answer.items.some(isNewer) || cards.some((card) => crawlOf(card)?.status !== card.dataset.status)) return refresh();
  for (const card of cards) {
    for (const field of card.querySelectorAll("[data-field]")) {
      field.textContent = crawlOf(card)[field.dataset.field]?.toLocaleString("en") ?? field.textContent;
    }
  }
}

function poll() {
  followCrawls()
    .catch((error) => toast(error.message))
    .finally(() => setTimeout(poll, document.querySelector("[data-crawl]") ? POLL_MILLISECONDS : 4 * POLL_MILLISECONDS));
}

// A queue's keys act on the row that has the focus, else on the first; J and K move between rows.
function useShortcut(key) {
  const rows = [...document.querySelectorAll("form:has(button[aria-keyshortcuts])")];
  const place = rows.findIndex((row) => row.contains(document.activeElement));
  const step = { j: 1, k: -1 }[key];
  if (step) return rows[Math.max(place + step, 0)]?.querySelector("button").focus();
  const selector = `button[aria-keyshortcuts="${CSS.escape(key)}"]`;
  const button = rows[Math.max(place, 0)]?.querySelector(selector) ?? document.querySelector(`.toast ${selector}`);
  button?.focus();
  button?.click();
}

function enableWhatIsNeeded() {
  for (const button of document.querySelectorAll("[data-needs]")) {
    button.disabled = !new FormData(button.form).has(button.dataset.needs);
  }
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.dataset.api) send(event.target, event.submitter);
  else navigate(event.target);
});

document.addEventListener("change", ({ target }) => {
  enableWhatIsNeeded();
  const isInstant = target.form && "instant" in target.form.dataset && target.matches("select, [type=checkbox]");
  if (isInstant) sessionStorage.setItem("focus", JSON.stringify([target.name, target.value]));
  if (isInstant || "submits" in target.dataset) target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  if (!event.detail) return; // the keyboard's
  if (event.target.closest("button")?.ariaDisabled) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.target.closest("form[data-api] button")) lastClick = performance.now();
}, true);

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  if (event.repeat && event.target.matches("button") && event.key === "Enter") event.preventDefault();
  if (event.key === "/") {
    event.preventDefault();
    document.querySelector(".finder input")?.select();
  } else if (!event.repeat && event.key.length === 1) useShortcut(event.key.toLowerCase());
});

// After Back, a browser would put what was last chosen into the controls, above the rows of the earlier choice.
for (const form of document.querySelectorAll("form:not([data-api])")) form.autocomplete = "off";
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A photo that its shop no longer serves gives way to the placeholder under it.
document.addEventListener("error", ({ target }) => target.matches?.(".photo img") && target.remove(), true);
for (const image of document.querySelectorAll(".photo img")) {
  if (image.complete && !image.naturalWidth) image.remove();
}

const [name, value] = JSON.parse(sessionStorage.getItem("focus")) ?? [];
const lastChanged = [...document.getElementsByName(name)].find((field) => field.value === value);
for (const panel of document.querySelectorAll("[data-folds-when-narrow]")) {
  panel.open = !matchMedia("(max-width: 820px)").matches || panel.contains(lastChanged ?? document.querySelector("[aria-invalid]"));
}
lastChanged?.focus();
if (sessionStorage.getItem("toast")) toast(...JSON.parse(sessionStorage.getItem("toast")));
sessionStorage.clear();
enableWhatIsNeeded();
poll();
