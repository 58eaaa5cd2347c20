// A product's price history: one stepped line a shop, with ranges and a read-out that follows pointer and keyboard.

import { refresh } from "./app.js";

const DAY = 86400;
// Told apart also with the common kinds of colour blindness; further lines repeat them, dashed.
const COLOURS = {
  light: ["#2457d6", "#d9690a", "#0c8f6b", "#b83fa5", "#7a6a00", "#5a6475"],
  dark: ["#85a9ff", "#ffab5e", "#4fd6ae", "#f08fe0", "#e3d35c", "#b4bdcb"],
};
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

const holder = document.getElementById("chart");
const readout = document.getElementById("readout");
const ranges = [...document.querySelectorAll("#ranges button")];
const darkTheme = matchMedia("(prefers-color-scheme: dark)");
const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

// Each span is [start, end, price, in stock]. The last to begin wins, and a price holds through its last moment.
const spanAt = (line, time) => line.spans.findLast(([start, end]) => start <= time && time <= end);

function formatter(currency, options) {
  const style = currency ? { style: "currency", currency } : { minimumFractionDigits: 2 };
  return new Intl.NumberFormat("en", { ...style, ...options }).format;
}

// Every start and end, and a moment after each end that no span follows, so that a gap is drawn as one.
function momentsOf(lines) {
  const moments = lines.flatMap((line) => line.spans.flatMap(([start, end]) => [start, end, ...(spanAt(line, end + 1) ? [] : [end + 1])]));
  return [...new Set(moments)].sort((one, other) => one - other);
}

class PriceChart {
  constructor({ currency, now, lines, periods = {} }) {
    this.lines = lines;
    this.moments = momentsOf(lines);
    this.latest = Math.max(...lines.map((line) => line.spans.at(-1)[1]));
    this.end = Math.max(now, this.latest);
    this.money = formatter(currency);
    this.axisMoney = formatter(currency, { trailingZeroDisplay: "stripIfInteger" });
    this.periods = periods;
    this.range = new URLSearchParams(location.search).get("range");
    this.time = this.latest;
  }

  draw() {
    const colours = COLOURS[darkTheme.matches ? "dark" : "light"];
    const card = getComputedStyle(holder.parentElement);
    const axis = {
      stroke: getComputedStyle(document.querySelector("footer")).color,
      font: `12px ${card.fontFamily}`,
      ticks: { show: false },
    };
    const series = this.lines.map((line, index) => ({
      stroke: colours[index % colours.length],
      dash: index >= colours.length ? [6, 4] : [],
      width: 2,
      paths: uPlot.paths.stepped({ align: 1 }),
      points: { show: line.spans.at(-1)[1] - line.spans[0][0] < DAY, size: 8, fill: colours[index % colours.length] },
    }));
    const prices = this.lines.map((line) => this.moments.map((time) => spanAt(line, time)?.[2] ?? null));
    this.buttons = series.map(({ stroke }, index) => this.legendEntry(index, stroke));
    readout.replaceChildren(document.createElement("time"), ...this.buttons);
    this.plot?.destroy();
    this.plot = new uPlot(
      {
        width: holder.clientWidth,
        height: holder.clientHeight,
        tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
        padding: [12, 12, 0, 0],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, bind: { dblclick: () => () => this.showRange() } },
        scales: { y: { range: (_, low, high) => (low === null ? [0, 1] : uPlot.rangeNum(low * 0.98, high * 1.02, 0.1, true)) } },
        axes: [
          { ...axis, grid: { show: false }, size: 34, space: 72, values: (_, ticks, __, ___, step) => ticks.map((tick) => tickLabel(tick, step)) },
          { ...axis, grid: { stroke: card.borderTopColor, width: 1 }, size: (_, labels) => 18 + 7 * (labels?.at(-1)?.length ?? 4), values: (_, ticks) => ticks.map(this.axisMoney) },
        ],
        series: [{}, ...series],
        hooks: { setCursor: [({ cursor }) => cursor.left >= 0 ? this.read(this.plot.posToVal(cursor.left, "x")) : this.read(this.latest)] },
      },
      [this.moments, ...prices],
      holder,
    );
    this.showRange();
    this.read(this.latest);
  }

  legendEntry(index, colour) {
    const button = Object.assign(document.createElement("button"), { ariaPressed: "true", title: "Show or hide this line" });
    button.append(this.lines[index].shop, document.createElement("b"));
    button.style.setProperty("--swatch", colour);
    button.addEventListener("click", () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      this.plot.setSeries(index + 1, { show: button.ariaPressed === "true" });
    });
    return button;
  }

  showRange() {
    const range = Object.hasOwn(this.periods, this.range) ? this.range : "all";
    const min = range === "all" ? Math.min(this.moments[0], this.end - 7 * DAY) : this.end - this.periods[range] * DAY;
    this.plot.setScale("x", { min, max: this.end });
    for (const button of ranges) button.ariaPressed = String(button.value === range);
  }

  read(time) {
    this.time = time;
    readout.firstChild.textContent = days.format(time * 1000);
    this.lines.forEach((line, index) => {
      // At rest, shops that were last seen minutes apart all show their latest price.
      const last = line.spans.at(-1);
      const span = spanAt(line, time) ?? (time > last[1] && time - last[1] < DAY ? last : null);
      this.buttons[index].lastChild.textContent = span ? this.money(span[2]) + (span[3] ? "" : " sold out") : "–";
    });
  }

  step(by) {
    const { min, max } = this.plot.scales.x;
    const starts = this.lines.flatMap((line) => line.spans.map(([start]) => start));
    const stops = [...new Set([...starts, this.latest])].filter((time) => min <= time && time <= max).sort((a, b) => a - b);
    const ahead = stops.filter((time) => (time - this.time) * by > 0);
    const time = (by > 0) === Number.isFinite(by) ? ahead[0] : ahead.at(-1);
    if (time === undefined) return;
    this.plot.setCursor({ left: this.plot.valToPos(time, "x"), top: 0 }, false);
    this.read(time);
  }
}

function tickLabel(seconds, step) {
  const parts = step < DAY ? { hour: "2-digit", minute: "2-digit" } : step < 28 * DAY ? { day: "numeric", month: "short" } : { month: "short", year: "numeric" };
  const isMidnight = step < DAY && seconds % DAY === 0;
  return new Date(seconds * 1000).toLocaleString("en-GB", { ...(isMidnight ? { day: "numeric", month: "short" } : parts), timeZone: "UTC" });
}

if (holder) {
  const chart = new PriceChart(JSON.parse(document.getElementById("chart-data").textContent));
  chart.draw();
  darkTheme.addEventListener("change", () => chart.draw());
  new ResizeObserver(() => chart.plot.setSize({ width: holder.clientWidth, height: holder.clientHeight })).observe(holder);
  holder.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    chart.step(KEY_STEPS[event.key]);
  });
  for (const button of ranges) {
    button.addEventListener("click", () => {
      const address = new URL(location.href);
      address.searchParams.set("range", (chart.range = button.value));
      history.replaceState(null, "", address);
      chart.showRange();
      refresh();
    });
  }
} else {
  document.getElementById("ranges").hidden = true;
}
