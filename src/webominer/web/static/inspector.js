// Outlines the mined page, and turns a click on one of its values into an example.
// No script runs in the frame: this one reaches into it from outside.

const ZONES = ["header", "body", "foot"];
const MARKS = ["data-zone", "data-opens", "data-tuple", "data-label", "data-row", "data-column"];
const LABELS = { ad: "noise" };

const frame = document.getElementById("page");
const dialog = document.getElementById("example");
const cellValues = new WeakMap();

function values() {
  return [...frame.contentDocument.querySelectorAll(".value")].filter((value) => value.checkVisibility());
}

function outline() {
  const page = frame.contentDocument;
  const { outlines, cells } = JSON.parse(document.getElementById("marks").textContent);
  const elements = new Map([...page.querySelectorAll("[data-node]")].map((element) => [Number(element.dataset.node), element]));
  for (const element of elements.values()) MARKS.forEach((mark) => element.removeAttribute(mark));
  const opened = new Set();
  for (const { node, type, row } of outlines) {
    const element = elements.get(node);
    if (!element) continue;
    if (!ZONES.includes(type)) {
      Object.assign(element.dataset, { tuple: type, label: LABELS[type] ?? type });
      if (row !== null) Object.assign(element.dataset, { row, label: `${type} ${row + 1}` });
    } else if (element.checkVisibility()) {
      element.dataset.zone = type;
      if (!opened.has(type)) element.dataset.opens = `${type} zone`;
      opened.add(type);
    }
  }
  for (const { node, column, value } of cells) {
    const element = elements.get(node);
    if (!element) continue;
    element.dataset.column = element.title = column;
    cellValues.set(element, value);
  }
}

// A click on "99" of a price that a column reads as "$19.99" means the whole price.
function pick(element) {
  const own = element.localName === "img" ? element.src : element.textContent.trim();
  const cell = element.closest("[data-column]");
  const isPartOfCell = cell && cellValues.get(cell).includes(own);
  const { node, value, column } = dialog.querySelector("form").elements;
  node.value = element.dataset.node;
  value.value = isPartOfCell ? cellValues.get(cell) : own;
  column.value = isPartOfCell ? cell.dataset.column : "";
  dialog.querySelector("[role=alert]")?.remove();
  dialog.showModal();
  column.select();
}

// The column that an example went to may lie beyond the table's edge, and then nothing would seem to happen.
function showColumn(name) {
  const field = [...document.querySelectorAll("#extracted th [name=name]")].find((input) => input.value === name);
  const scroller = field?.closest(".scroller");
  if (!scroller) return;
  const [heading, view] = [field.closest("th"), scroller].map((element) => element.getBoundingClientRect());
  scroller.scrollLeft += Math.min(heading.left - view.left, Math.max(heading.right - view.right, 0));
}

function point(row) {
  for (const root of [document, frame.contentDocument]) {
    for (const element of root.querySelectorAll("[data-row]")) element.classList.toggle("pointed", element.dataset.row === row);
  }
}

// The page is one stop for the Tab key, and the arrow keys move between its values.
function focusValue(element) {
  for (const earlier of frame.contentDocument.querySelectorAll("[tabindex]")) earlier.tabIndex = -1;
  element.tabIndex = 0;
  element.focus();
}

function onKey(event) {
  const all = values();
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  const next = step && all[all.indexOf(event.target) + step];
  if (next) focusValue(next);
  else if (["Enter", " "].includes(event.key) && all.includes(event.target)) pick(event.target);
  else return;
  event.preventDefault();
}

function prepare() {
  const page = frame.contentDocument;
  for (const link of page.querySelectorAll("a[href]")) link.removeAttribute("href");
  for (const element of page.querySelectorAll("img[src], span[data-node]")) {
    if (element.localName === "img" || (!element.children.length && element.textContent.trim())) {
      element.classList.add("value");
      element.role = "button";
    }
  }
  outline();
  const first = values().find((value) => value.closest("[data-row]")) ?? values()[0];
  if (first) first.tabIndex = 0;
  const region = page.querySelector("[data-tuple=region]");
  if (region?.getBoundingClientRect().top > frame.clientHeight / 2) {
    frame.contentWindow.scrollTo(0, region.getBoundingClientRect().top - frame.clientHeight / 4);
  }
  page.addEventListener("click", ({ target }) => {
    if (!target.matches(".value")) return;
    focusValue(target);
    pick(target);
  });
  page.addEventListener("keydown", onKey);
  page.addEventListener("mouseover", ({ target }) => point(target.closest("[data-row]")?.dataset.row));
  document.addEventListener("mouseover", ({ target }) => point(target.closest("[data-row]")?.dataset.row));
  document.addEventListener("refreshed", outline);
}

dialog.querySelector("[data-closes]").addEventListener("click", () => dialog.close());
dialog.addEventListener("submit", ({ target }) => {
  const name = target.elements.column.value.trim();
  document.addEventListener("refreshed", () => showColumn(name), { once: true });
});
const isLoaded = frame.contentDocument.URL !== "about:blank" && frame.contentDocument.readyState !== "loading";
if (isLoaded) prepare();
else frame.addEventListener("load", prepare, { once: true });
