// Uploading the own range. The file is sent for a preview after every change, and once more to be stored.

const form = document.getElementById("range");
const [messages, columns, rows] = ["messages", "columns", "rows"].map((id) => document.getElementById(id));
const choosers = [...columns.querySelectorAll("select")];
const loadButton = form.querySelector("button");

let chosen = {}; // the headings that the user picked, by field
let previews = 0;

const element = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);

function say(problem, remarks = []) {
  messages.replaceChildren(...remarks.map((remark) => element("p", remark, { className: "note" })));
  if (problem) messages.prepend(element("p", problem, { className: "note bad", role: "alert" }));
}

async function send(address) {
  const [body] = form.elements.file.files;
  const query = new URLSearchParams([...new FormData(form)].filter(([name]) => name !== "file"));
  query.set("name", body.name);
  for (const [field, heading] of Object.entries(chosen)) query.append("column", `${field}=${heading}`);
  const response = await fetch(`${address}?${query}`, { method: "POST", body }).catch(() => {
    throw new Error("The file could not be sent; choose it again, and check that the dashboard is still running.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.detail ?? "Something went wrong; the dashboard's terminal says what.");
  return answer;
}

function show(preview) {
  say(preview.problem, preview.remarks);
  columns.hidden = !preview.headings.length;
  for (const chooser of choosers) {
    chooser.replaceChildren(new Option("None", ""), ...preview.headings.map((heading) => new Option(heading, heading)));
    chooser.value = chosen[chooser.dataset.field] ?? preview.columns[chooser.dataset.field] ?? "";
  }
  const filled = choosers.map((chooser) => chooser.dataset).filter(({ field }) => preview.rows.some((row) => row[field]));
  const table = rows.querySelector("table");
  table.replaceChildren();
  table.createTHead().insertRow().append(...filled.map(({ heading }) => element("th", heading)));
  const body = table.createTBody();
  for (const row of preview.rows) body.insertRow().append(...filled.map(({ field }) => element("td", row[field] ?? "")));
  rows.querySelector("h2").textContent = `${preview.rows.length} of ${preview.products.toLocaleString("en")}, as they will be stored`;
  rows.hidden = loadButton.disabled = Boolean(preview.problem);
}

async function preview() {
  const turn = ++previews;
  loadButton.disabled = true;
  try {
    const answer = await send("/api/v1/range/preview");
    if (turn === previews) show(answer);
  } catch (error) {
    if (turn !== previews) return;
    say(error.message);
    rows.hidden = true;
  }
}

form.addEventListener("change", ({ target }) => {
  if (target.name === "file") chosen = {};
  if (target.dataset.field) chosen[target.dataset.field] = target.value;
  if (target.name !== "whole" && form.elements.file.files.length) preview();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  event.stopPropagation(); // app.js would take the form for a search
  const label = loadButton.textContent;
  Object.assign(loadButton, { disabled: true, textContent: "Loading…" });
  try {
    const { run } = await send("/api/v1/range");
    sessionStorage.setItem("toast", JSON.stringify([`Products loaded: ${run.offers.toLocaleString("en")}.`]));
    location.assign("/position");
  } catch (error) {
    say(error.message);
  } finally {
    Object.assign(loadButton, { disabled: false, textContent: label });
  }
});
