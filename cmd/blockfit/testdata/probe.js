// @ts-check
// Uses a report as a reader would, in frames of a desktop and a phone and in one that may run no script, and writes down what
// happened as JSON.
"use strict";

/** @type {(root: ParentNode, selector: string) => any[]} */
const all = (root, selector) => [...root.querySelectorAll(selector)];

/** @type {(root: ParentNode, selector: string) => string[]} */
const texts = (root, selector) => all(root, selector).map(element => element.textContent);

/** @type {(element: Element) => boolean} */
const visible = element => element.getClientRects().length > 0;

/** @type {(root: ParentNode, label: string) => void} */
const press = (root, label) => all(root, "button").find(button => button.textContent === label).click();

/** @type {(field: HTMLInputElement | HTMLSelectElement, value: string, event: string) => void} */
const enter = (field, value, event) => {
  field.value = value;
  field.dispatchEvent(new Event(event));
};

/** @param {Document} page */
function layout(page) {
  /** @param {SVGTextElement} text */
  const outside = text => {
    const inner = text.getBoundingClientRect(), outer = /** @type {Element} */ (text.ownerSVGElement).getBoundingClientRect();
    return inner.left < outer.left || inner.right > outer.right || inner.top < outer.top || inner.bottom > outer.bottom;
  };
  const graphs = all(page.querySelector("[data-name$=reduced-graphs]") ?? page, ".panel").map(p => p.getBoundingClientRect());
  const scrolling = all(page, ".scroll").filter(box => box.scrollWidth > box.clientWidth + 1);
  return {
    background: getComputedStyle(page.body).backgroundColor,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    cells: texts(page, "td"), labels: texts(page, "svg text"), hovers: texts(page, "svg title"),
    stray: texts(page, "b, main script, img, link, main h1"),
    clipped: all(page, "svg text").filter(outside).map(text => text.textContent),
    deadLinks: all(page, "a").map(a => a.getAttribute("href")).filter(href => !page.getElementById(href.slice(1))),
    smallestLabel: Math.min(...all(page, "svg text").map(text => text.getAttribute("font-size") * scaleOf(text.ownerSVGElement))),
    stacked: graphs[1].top > graphs[0].top,
    scrolling: scrolling.length,
    unsigned: scrolling.filter(box => !getComputedStyle(box, "::before").content.includes("Scroll")).length,
    boxedRows: all(page, ".scroll").filter(box => box.scrollHeight > box.clientHeight + 1).length,
    buttons: all(page, "button").length,
  };
}

/** @type {(svg: SVGSVGElement) => number} */
const scaleOf = svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;

/** @type {(page: Document, caption: string) => HTMLElement} */
const tableOf = (page, caption) => all(page, ".table").find(table => table.textContent.includes(caption));

/** @type {(table: ParentNode, column: number) => string[]} */
const shown = (table, column) => all(table, "tbody tr").filter(visible).map(row => row.cells[column].textContent);

/** @param {Document} page */
function unfolding(page) {
  const members = tableOf(page, "The members of each block"), folded = shown(members, 0).length;
  all(members, ".unfold")[0].click();
  return [folded, shown(members, 0).length];
}

/**
 * Presses a button, and returns the file that it would save.
 * @type {(page: Document, root: ParentNode, label: string) => Promise<[string, Blob]>}
 */
const saved = (page, root, label) => new Promise(resolve => {
  const frame = /** @type {Window & typeof globalThis} */ (page.defaultView);
  frame.HTMLAnchorElement.prototype.click = async function () { resolve([this.download, await (await fetch(this.href)).blob()]); };
  press(root, label);
});

/** @param {Document} page */
async function actions(page) {
  const pairs = tableOf(page, "Every pair of blocks"), members = tableOf(page, "The members of each block");
  const phi = texts(pairs, "th").indexOf("ML φ");
  press(pairs, "ML φ");
  const ascending = shown(pairs, phi);
  press(pairs, "ML φ");
  const descending = shown(pairs, phi);
  enter(all(pairs, "select")[0], all(pairs, "option").find(option => option.text === "a|b").value, "change");
  const partners = shown(pairs, 0), block = all(pairs, "select")[0].selectedOptions[0].text;
  const [csvName, csv] = await saved(page, pairs, "Save CSV");

  press(members, "Node");
  const nodes = shown(members, 0);
  enter(all(members, "input[type=search]")[0], "N17", "input");
  const filtered = [...shown(members, 0), ...shown(members, 1)];

  const graphs = all(page, "[data-name$=reduced-graphs]")[0];
  const [svgName, svg] = await saved(page, graphs.parentNode, "Save SVG"), [, png] = await saved(page, graphs.parentNode, "Save PNG");
  const image = await createImageBitmap(png);
  all(graphs, "[data-block='1']")[0].dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
  /** @type {(lit: boolean) => string[]} */
  const links = lit => all(graphs, "[data-ends]").filter(l => (getComputedStyle(l).opacity === "1") === lit).map(l => l.dataset.ends);

  const map = all(page, "figure").find(figure => figure.querySelector("[data-node]"));
  enter(all(map, "input")[0], "n1", "input");
  const ring = all(map, ".found circle")[0].getBoundingClientRect(), node = all(map, "[data-node=n1]")[0].getBoundingClientRect();
  return {
    ascending, descending, block, partners, nodes, filtered, csvName, csv: await csv.text(), svgName, svg: await svg.text(),
    pngWidth: image.width, lit: links(true), faded: links(false), found: texts(map, ".found text"),
    ringed: ring.left < node.left && ring.right > node.right && ring.top < node.top && ring.bottom > node.bottom,
  };
}

onload = async () => {
  const [desktop, phone, plain] = all(document, "iframe").map(frame => frame.contentDocument);
  await new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const layouts = [desktop, phone, plain].map(layout);
  const outcome = await actions(desktop).catch(error => ({ error: String(error.stack) }));
  await fetch("outcome", { method: "POST", body: JSON.stringify({ layouts, unfolded: unfolding(plain), ...outcome }) });
};
