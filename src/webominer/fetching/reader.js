// Runs inside a rendered page: scrolls, presses "load more", and keeps the records that a virtual list removes.
(loadMorePhrases) => {
  const MIN_RECORDS = 3; // fewer alike siblings are layout, not a list
  const MAX_RECORD_TEXT = 2000; // a longer element is a section that holds records
  const SCROLL_STEP = 0.8; // of the visible height, so that every record is on screen at least once
  const MAX_LABEL = 60;
  const loadMore = new RegExp(`^(${loadMorePhrases.join("|")})`, "i");

  const lists = new Map(); // a container's path -> Map(record key -> copy of the record)
  const pressedAt = new Map(); // a button's path -> records known when it was last pressed
  const reached = new WeakMap(); // a scrolling element -> the furthest position it was scrolled to
  let known = 0;
  let mutated = true;
  new MutationObserver(() => (mutated = true)).observe(document, { childList: true, subtree: true });

  const pathOf = (element) => {
    const steps = [];
    for (let at = element; at.parentElement; at = at.parentElement) {
      const alike = [...at.parentElement.children].filter((sibling) => sibling.tagName === at.tagName);
      steps.push(at.tagName + alike.indexOf(at));
    }
    return steps.join("<");
  };

  const keyOf = (record) => {
    const link = record.matches("a[href]") ? record : record.querySelector("a[href]");
    const href = link?.getAttribute("href");
    return href && !/^(#|javascript:)/.test(href) ? href : record.textContent.trim();
  };

  // The largest group of children that look alike.
  const recordsIn = (container) => {
    const groups = new Map();
    for (const child of container.children) {
      const length = child.textContent.trim().length;
      if (length && length < MAX_RECORD_TEXT && !child.matches("script, style")) {
        const shape = `${child.tagName} ${child.classList[0]}`;
        if (!groups.has(shape)) groups.set(shape, []);
        groups.get(shape).push(child);
      }
    }
    return [...groups.values()].reduce((best, group) => (group.length > best.length ? group : best), []);
  };

  const containers = () =>
    [...document.querySelectorAll("body, body *")].filter((element) => element.childElementCount >= MIN_RECORDS);

  const remember = () => {
    for (const container of containers()) {
      const records = recordsIn(container);
      // Alike siblings without a link, such as a card's price lines, are parts of a record.
      const linked = records.filter((record) => record.matches("a[href], :has(a[href]), :has(* + *)"));
      if (linked.length < MIN_RECORDS) continue;
      const path = pathOf(container);
      if (!lists.has(path)) lists.set(path, new Map());
      const kept = lists.get(path);
      const before = kept.size;
      for (const record of records) kept.set(keyOf(record), record.cloneNode(true));
      known += kept.size - before;
    }
  };

  const scroll = () => {
    const panes = [...document.querySelectorAll("body, body *")].filter(
      (pane) => pane.scrollHeight > pane.clientHeight && /auto|scroll/.test(getComputedStyle(pane).overflowY),
    );
    let moved = false;
    for (const pane of new Set([document.scrollingElement, ...panes])) {
      pane?.scrollBy({ top: Math.min(pane.clientHeight, innerHeight) * SCROLL_STEP, behavior: "instant" });
      if (pane?.scrollTop > (reached.get(pane) ?? 0)) {
        reached.set(pane, pane.scrollTop);
        moved = true;
      }
    }
    return moved;
  };

  const press = () => {
    const buttons = [...document.querySelectorAll("button, a, [role=button], input[type=button], [onclick]")];
    // From the page's end: the list's own button follows the "show more" of filters and descriptions.
    for (const button of buttons.reverse()) {
      const label = (button.textContent.trim() || button.value || button.ariaLabel || "").replace(/\s+/g, " ");
      if (label.length > MAX_LABEL || !loadMore.test(label) || button.disabled || !button.checkVisibility()) continue;
      const path = pathOf(button);
      if (pressedAt.get(path) === known) continue; // the last press brought nothing
      pressedAt.set(path, known);
      button.click();
      return true;
    }
    return false;
  };

  const restore = () => {
    const found = containers().map((container) => [container, lists.get(pathOf(container))]);
    for (const [container, kept] of found) {
      const shown = recordsIn(container);
      if (!kept || !container.isConnected || !shown.length || new Set(shown.map(keyOf)).size >= kept.size) continue;
      shown[0].before(...kept.values());
      shown.forEach((record) => record.remove());
    }
  };

  return {
    changed: () => {
      const answer = mutated;
      mutated = false;
      return answer;
    },
    advance: () => {
      remember();
      return scroll() || press();
    },
    finish: () => {
      remember();
      restore();
      document.querySelectorAll("noscript").forEach((notice) => notice.remove());
    },
    html: () => `<!doctype html>${document.documentElement.outerHTML}`,
  };
}
