// Runs inside a page and measures it. `read` gives the boxes; `mark` writes verdicts on them into the page's markup.
() => {
  const SKIPPED = new Set(["head", "script", "style", "template", "link", "meta", "title", "noscript", "source"]);
  const OPAQUE = new Set(["svg", "select", "textarea", "iframe", "video", "audio", "canvas", "object"]);
  const SIDES = ["Left", "Top", "Right", "Bottom"];
  const SPECK = 2; // pixels; nothing this small can be read
  const nodes = [];

  const isClear = (colour) => /^rgba\(.*, 0(\.0\d*)?\)$|\/ 0\)$|^transparent$/.test(colour);
  const onPage = (rect) => [rect.left + scrollX, rect.top + scrollY, rect.right + scrollX, rect.bottom + scrollY];
  const meet = (a, b) => a.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, b[side]));
  const isSpeck = ([left, top, right, bottom]) => right - left <= SPECK || bottom - top <= SPECK;

  const visibilityOf = (element, style, edges) => {
    if (style.display === "contents") return "shown";
    if (!element.checkVisibility()) return "unseen";
    const shows = (inner) => inner.checkVisibility({ visibilityProperty: true });
    if (style.visibility !== "visible" && ![...element.querySelectorAll("*")].some(shows)) return "unseen";
    // What holds a place in the flow and is about to fade in is content, as is a picture that waits for its file.
    const placed = style.position === "absolute" || style.position === "fixed";
    const fadesIn = !placed && (style.animationName !== "none" || parseFloat(style.transitionDuration) > 0);
    if (style.opacity === "0" && !fadesIn && element.localName !== "img") return "unseen";
    if (!element.firstElementChild && element.textContent.trim()) {
      if (parseFloat(style.fontSize) < SPECK || parseFloat(style.textIndent) < -500) return "spoken";
      if (isClear(style.color) && !style.backgroundClip.includes("text")) return "spoken";
    }
    const cut = /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath);
    const farOff = edges[2] < -500 || edges[3] < -500;
    const collapsed = style.overflow !== "visible" && isSpeck(edges) && element.firstChild;
    return (placed && (cut || farOff)) || collapsed ? "spoken" : "shown";
  };

  const hasRule = (style, side) =>
    parseFloat(style[`border${side}Width`]) > 0 && !isClear(style[`border${side}Color`]);

  const childrenOf = (element) => {
    if (OPAQUE.has(element.localName)) return [];
    const assigned = element.localName === "slot" ? element.assignedNodes() : [];
    return assigned.length ? assigned : [...(element.shadowRoot ?? element).childNodes];
  };

  // Entrances are run to their end, so that every box is where it will stay.
  const settle = () => {
    for (const animation of document.getAnimations()) {
      if (animation.playbackRate && Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    }
  };

  const read = () => {
    settle();
    const root = document.documentElement;
    const width = root.clientWidth;
    const height = Math.max(root.scrollHeight, document.body?.scrollHeight ?? 0);
    const page = [0, 0, width, height];
    const boxes = [];
    let space = ""; // a blank text has no box, and is handed on to the next text
    const range = document.createRange();
    // `clip` bounds what is in the flow; `placedClip`, what is positioned absolutely and so escapes some ancestors.
    const pending = [[root, -1, { clip: page, placedClip: page, visible: true }]];
    while (pending.length) {
      const [node, parent, outer] = pending.pop();
      if (node.nodeType === Node.TEXT_NODE && !node.data.trim()) {
        space = " ";
      } else if (node.nodeType === Node.TEXT_NODE && outer.visible) {
        range.selectNode(node);
        const edges = meet(onPage(range.getBoundingClientRect()), outer.clip).map(Math.round);
        const { font_size, bold } = boxes[parent];
        const text = space + node.data.toWellFormed();
        boxes.push({ tag: "#text", parent, edges, text, inline: true, font_size, bold });
        space = "";
        nodes.push(node);
      } else if (node.nodeType === Node.ELEMENT_NODE && !SKIPPED.has(node.localName)) {
        const style = getComputedStyle(node);
        const whole = onPage(node.getBoundingClientRect());
        const isPage = node === root || node === document.body;
        const isInline = style.display === "inline" || style.display === "contents";
        const floating = style.position === "fixed";
        const clip = floating ? page : style.position === "absolute" ? outer.placedClip : outer.clip;
        const visibility = isPage ? "shown" : visibilityOf(node, style, whole);
        const colour = isClear(style.backgroundColor) ? "" : style.backgroundColor;
        boxes.push({
          tag: node.localName,
          parent,
          edges: meet(whole, clip).map(Math.round),
          visibility,
          inline: isInline || (style.display.startsWith("inline") && outer.holdsText),
          floating,
          background: style.backgroundImage === "none" ? colour : "image",
          rules: SIDES.map((side) => style.boxShadow !== "none" || hasRule(style, side)),
          font_size: parseFloat(style.fontSize),
          bold: style.fontWeight >= 600,
          struck: style.textDecorationLine.includes("line-through") || isCrossedOut(node, style),
        });
        nodes.push(node);
        if (visibility === "unseen") continue;
        const children = childrenOf(node);
        const holdsText = children.some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim());
        const inner = { clip, placedClip: outer.placedClip, visible: style.visibility === "visible", holdsText };
        if (!isPage && !isInline) {
          const clips = [style.overflowX !== "visible", style.overflowY !== "visible"];
          inner.clip = meet(clip, whole.map((edge, side) => (clips[side % 2] ? edge : clip[side])));
        }
        if (style.position !== "static" || style.transform !== "none") inner.placedClip = inner.clip;
        for (const child of children.reverse()) pending.push([child, boxes.length - 1, inner]);
      }
    }
    return JSON.stringify({ width, height, boxes });
  };

  // Some shops strike a price by laying a thin bar across its middle.
  const isCrossedOut = (element, style) => {
    if (style.position !== "relative" || element.childElementCount > 4) return false;
    if (!/^.{0,20}\d.{0,20}$/s.test(element.textContent.trim())) return false;
    return ["::before", "::after"].some((pseudo) => {
      const bar = getComputedStyle(element, pseudo);
      if (bar.content === "none" || bar.position !== "absolute" || bar.display === "none") return false;
      const level = parseFloat(bar.top) / element.offsetHeight;
      const isDrawn = !isClear(bar.backgroundColor) || hasRule(bar, "Top") || hasRule(bar, "Bottom");
      const spans = parseFloat(bar.width) >= 0.8 * element.offsetWidth;
      return isDrawn && spans && parseFloat(bar.height) <= 3 && level > 0.3 && level < 0.7;
    });
  };

  const mark = ({ hidden, struck, aside }) => {
    for (const index of struck) nodes[index].style?.setProperty("text-decoration-line", "line-through");
    for (const index of aside) if (!nodes[index].hasAttribute("role")) nodes[index].role = "complementary";
    for (const index of hidden) nodes[index].setAttribute("hidden", "");
  };

  return { read, mark };
}
