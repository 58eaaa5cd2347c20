// Forms that call the API, parts of a page that then refresh, and the progress of crawls.
//
// <form data-api="POST /api/v1/…"> sends its fields as JSON; a name that ends in [] makes a list. Afterwards it goes to
// data-then, in which {key} is a value of the answer, or else every [data-live] element is loaded again.

const TOAST_MILLISECONDS = 5000;
const POLL_MILLISECONDS = 500;
const CONTROLS = "a[href], button:not(:disabled), input:not([type=hidden]), select";

let toastTimer;
let refreshes = 0;

function toast(message) {
  const element = document.querySelector(".toast");
  element.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MILLISECONDS);
}

async function call(method, address, body) {
  const request = { method, headers: { "Content-Type": "application/json" }, body: body && JSON.stringify(body) };
  const response = await fetch(address, request).catch(() => {
    throw new Error("The dashboard does not answer; check that it is still running.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.detail ?? "Something went wrong; the dashboard's terminal says what.");
  return answer;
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

// The keyboard's focus stays on the control in the same place, which in a queue is the next item's.
function swap(region, fresh) {
  const controls = [...region.querySelectorAll(CONTROLS)];
  const place = controls.indexOf(document.activeElement);
  const scrolled = region.querySelector(".scroller");
  const [left, top] = [scrolled?.scrollLeft, scrolled?.scrollTop];
  region.replaceWith(fresh);
  fresh.querySelector(".scroller")?.scrollTo(left, top);
  if (place >= 0) [...fresh.querySelectorAll(CONTROLS)].slice(0, place + 1).at(-1)?.focus({ preventScroll: true });
}

async function refresh() {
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

function complain(form, message) {
  if (form.closest("table") || !form.querySelector("input:not([type=hidden]), select")) return toast(message);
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
  form.ariaBusy = "true";
  if (busy) button.textContent = busy;
  try {
    const answer = await call(...api.split(" "), fieldsOf(form, submitter));
    if (then) {
      if (done) sessionStorage.setItem("toast", done);
      return location.assign(then.replace(/{(\w+)}/g, (_, key) => answer[key]));
    }
    if ("reset" in form.dataset) form.reset();
    form.closest("dialog")?.close();
    await refresh();
    if (done) toast(done);
  } catch (error) {
    complain(form, error.message);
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

async function followCrawls() {
  const cards = [...document.querySelectorAll("[data-crawl]")];
  if (!cards.length) return;
  const { items } = await call("GET", "/api/v1/crawls?limit=500");
  const crawlOf = (card) => items.find((crawl) => crawl.id === Number(card.dataset.crawl));
  if (cards.some((card) => crawlOf(card)?.status !== card.dataset.status)) return refresh();
  for (const card of cards) {
    for (const field of card.querySelectorAll("[data-field]")) {
      field.textContent = crawlOf(card)[field.dataset.field]?.toLocaleString("en") ?? field.textContent;
    }
  }
}

function poll() {
  followCrawls()
    .catch((error) => toast(error.message))
    .finally(() => setTimeout(poll, POLL_MILLISECONDS));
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

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  document.querySelector(".finder input")?.select();
});

// A photo that its shop no longer serves gives way to the placeholder under it.
document.addEventListener("error", ({ target }) => target.matches?.(".photo img") && target.remove(), true);
for (const image of document.querySelectorAll(".photo img")) {
  if (image.complete && !image.naturalWidth) image.remove();
}

const [name, value] = JSON.parse(sessionStorage.getItem("focus")) ?? [];
const lastChanged = [...document.getElementsByName(name)].find((field) => field.value === value);
for (const panel of document.querySelectorAll("[data-folds-when-narrow]")) {
  panel.open = !matchMedia("(max-width: 820px)").matches || panel.contains(lastChanged ?? null);
}
lastChanged?.focus();
if (sessionStorage.getItem("toast")) toast(sessionStorage.getItem("toast"));
sessionStorage.clear();
enableWhatIsNeeded();
poll();
