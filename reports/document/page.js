// @ts-check
// What a reader can do with the page: sort, filter and save tables, and search, explore and save figures. The page reads
// the same without it. Users' text is only ever read and written as text.
"use strict";
{
  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
   * @returns {HTMLElementTagNameMap[Tag]}
   */
  function make(tag, properties) {
    const element = document.createElement(tag);
    Object.assign(element, properties);
    return element;
  }

  /** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, onclick) => make("button", { type: "button", textContent: label, onclick });

  /** @type {(label: string, oninput: () => void) => HTMLInputElement} */
  const searchBox = (label, oninput) => make("input", { type: "search", placeholder: label, ariaLabel: label, oninput });

  /** @type {(node: Node) => string} */
  const textOf = node => node.textContent ?? "";

  /** @type {(name: string, data: Blob) => void} */
  const save = (name, data) => make("a", { download: name, href: URL.createObjectURL(data) }).click();

  // Tables

  const missing = "–";
  const natural = new Intl.Collator("en", { numeric: true }).compare;

  /**
   * The number that a cell starts with, as in "1,234.5", "< 0.001", "-∞", "12%" or "0.1 to 0.3"; otherwise NaN.
   * @param {string} text
   */
  const numberIn = text => {
    const found = /^(< ?)?([-+]?(?:∞|\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?))(?:$|[% ])/.exec(text);
    if (!found) return NaN;
    const number = Number(found[2].replaceAll(",", "").replace("∞", "Infinity"));
    return found[1] ? number * (1 - Number.EPSILON) : number;
  };

  /**
   * Sorts by a column, as numbers if every cell has one. Missing cells come last either way.
   * @type {(rows: HTMLTableRowElement[], column: number, sign: number) => HTMLTableRowElement[]}
   */
  const sorted = (rows, column, sign) => {
    const keyed = rows.map(row => ({ row, text: textOf(row.cells[column]), number: numberIn(textOf(row.cells[column])) }));
    const present = keyed.filter(key => key.text !== missing && key.text !== "");
    const numeric = present.every(key => !Number.isNaN(key.number));
    present.sort((a, b) => sign * (numeric ? a.number - b.number || 0 : natural(a.text, b.text)));
    return [...present, ...keyed.filter(key => key.text === missing || key.text === "")].map(key => key.row);
  };

  /**
   * A number loses its commas, and text that a spreadsheet would run gains an apostrophe.
   * @param {HTMLTableCellElement} cell
   */
  const csvCell = cell => {
    const text = textOf(cell);
    if (cell.classList.contains("n") && text === missing) return "";
    if (/^[-+]?[\d,.]+(e[-+]\d+)?$/.test(text) && cell.classList.contains("n")) return text.replaceAll(",", "");
    const interval = /^-[\d,.e-]+ to [\d,.e-]+$/.test(text); // with a true minus sign, it cannot be taken for a formula
    const safe = interval ? text.replace(/(^| )-/g, "$1−") : /^\s*[-+=@]/.test(text) ? "'" + text : text;
    return /[",;]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };

  /** @param {HTMLElement} box */
  const equipTable = box => {
    const table = /** @type {HTMLTableElement} */ (box.querySelector("table"));
    const header = table.rows[0], body = table.tBodies[0], all = [...body.rows];
    /** @type {string[]} */
    const blocks = JSON.parse(box.dataset.blocks ?? "[]");
    const unfold = box.querySelector(".unfold span");
    const count = make("output");
    let ordered = all;

    const show = () => {
      const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
      // A whole number, such as the label of a block, must be a word of its own. Digits are in nearly every cell.
      /** @type {(text: string, word: string) => boolean} */
      const holds = (text, word) => /^\d+$/.test(word) ? text.split(/[\s/]+/).includes(word) : text.includes(word);
      /** @type {(row: HTMLTableRowElement, word: string) => boolean} */
      const has = (row, word) => [...row.cells].some(cell => holds(textOf(cell).toLowerCase(), word));
      const kept = ordered.filter(row =>
        (block.value === "" || row.dataset.of?.split(" ").includes(block.value)) && words.every(word => has(row, word)));
      body.replaceChildren(...kept);
      count.value = kept.length < all.length ? `${kept.length.toLocaleString("en")} of ${all.length.toLocaleString("en")} rows` : "";
      if (unfold) unfold.textContent = `Show all ${kept.length.toLocaleString("en")} rows`;
    };
    const filter = searchBox("Filter rows", show);
    const block = make("select", { ariaLabel: "Block", onchange: show });
    block.append(new Option("All blocks", ""), ...blocks.map((name, k) => new Option(name, String(k))));

    for (const cell of all.length > 1 ? header.cells : []) {
      cell.replaceChildren(button(textOf(cell), () => {
        const next = { ascending: "descending", descending: null }[cell.ariaSort ?? ""];
        for (const other of header.cells) other.ariaSort = null;
        cell.ariaSort = next === undefined ? "ascending" : next;
        ordered = cell.ariaSort ? sorted(all, cell.cellIndex, cell.ariaSort === "ascending" ? 1 : -1) : all;
        show();
      }));
    }

    const saveCSV = button("Save CSV", () => {
      const lines = [header, ...body.rows].map(row => [...row.cells].map(csvCell).join(",") + "\r\n");
      save(box.dataset.name + ".csv", new Blob(["\ufeff", ...lines], { type: "text/csv" })); // Excel needs the mark
    });
    const tools = make("div", { className: "tools" });
    tools.append(...(blocks.length > 1 ? [block] : []), ...(all.length > 8 ? [filter] : []), saveCSV, count);
    box.querySelector(".scroll")?.before(tools);
  };

  // Figures

  const svgSpace = "http://www.w3.org/2000/svg";

  /** @type {(tag: string, attributes: Record<string, string | number | undefined>) => SVGElement} */
  const shape = (tag, attributes) => {
    const element = /** @type {SVGElement} */ (document.createElementNS(svgSpace, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  };

  /**
   * The panels in one image, where they lie on a wide page.
   * @param {HTMLElement} drawing
   */
  const imageOf = drawing => {
    const { width, height } = drawing.dataset;
    const whole = shape("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
    whole.append(shape("rect", { width, height, fill: "#fff" }));
    for (const panel of /** @type {NodeListOf<HTMLElement>} */ (drawing.querySelectorAll(".panel"))) {
      const place = shape("g", { transform: `translate(${panel.dataset.at})` });
      place.append(...[...panel.querySelectorAll("svg")].map(svg => svg.cloneNode(true)));
      whole.append(place);
    }
    return new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" });
  };

  /** @type {(name: string, svg: Blob) => void} */
  const savePNG = (name, svg) => {
    const image = make("img", { src: URL.createObjectURL(svg) });
    image.onload = () => {
      const mostPixels = 16e6; // of a canvas in Safari
      const scale = Math.min(300 / 96, Math.sqrt(mostPixels / (image.width * image.height)));
      const canvas = make("canvas", { width: scale * image.width, height: scale * image.height });
      canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
      canvas.toBlob(png => png && save(name, png));
    };
  };

  /**
   * Pointing at a block fades all but its links and partners, in every panel.
   * @param {HTMLElement} drawing
   */
  const highlightLinks = drawing => {
    const discs = [.../** @type {NodeListOf<SVGElement>} */ (drawing.querySelectorAll("[data-block]"))];
    const links = [.../** @type {NodeListOf<SVGElement>} */ (drawing.querySelectorAll("[data-ends]"))];
    /** @type {(link: SVGElement) => string[]} */
    const endsOf = link => link.dataset.ends?.split(" ") ?? [];
    /** @param {string | undefined} block */
    const light = block => {
      const lit = new Set(links.filter(link => block !== undefined && endsOf(link).includes(block)));
      /** @type {(disc: SVGElement) => boolean} */
      const isPartner = disc =>
        [...lit].some(link => link.ownerSVGElement === disc.ownerSVGElement && endsOf(link).includes(disc.dataset.block ?? ""));
      drawing.classList.toggle("pointed", block !== undefined);
      for (const link of links) link.classList.toggle("lit", lit.has(link));
      for (const disc of discs) disc.classList.toggle("lit", disc.dataset.block === block || isPartner(disc));
    };
    if (discs.length === 0) return;
    // A disc can be tiny, so the nearest one within reach counts too, as when the pointer is on its label.
    const reach = 36;
    /** @type {(event: PointerEvent) => string | undefined} */
    const nearest = ({ clientX, clientY }) => {
      const gaps = discs.map(disc => {
        const box = disc.getBoundingClientRect();
        return Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY) - box.width / 2;
      });
      const least = Math.min(...gaps);
      return least <= reach ? discs[gaps.indexOf(least)].dataset.block : undefined;
    };
    drawing.onpointerover = drawing.onpointermove = event =>
      light(/** @type {SVGElement} */ (event.target).dataset.block ?? nearest(event));
    drawing.onpointerleave = event => event.pointerType === "mouse" && light(undefined); // a finger leaves at once
  };

  /**
   * A search that rings and names the nodes of a map. An id that is typed whole finds that node alone.
   * @param {HTMLElement} drawing
   * @returns {HTMLElement[]}
   */
  const nodeSearch = drawing => {
    const mostNamed = 3, mostListed = 20; // more names on the map would overprint
    const nodes = [.../** @type {NodeListOf<SVGGraphicsElement>} */ (drawing.querySelectorAll("[data-node]"))];
    /** @type {(node: SVGElement) => string} */
    const idOf = node => node.dataset.node ?? "";
    const count = make("output");
    const box = searchBox("Find a node", () => {
      for (const mark of drawing.querySelectorAll(".found")) mark.remove();
      const wanted = box.value.trim().toLowerCase();
      const exact = nodes.filter(node => idOf(node).toLowerCase() === wanted);
      const found = exact.length > 0 ? exact : nodes.filter(node => wanted && idOf(node).toLowerCase().includes(wanted));
      const ids = new Set(found.map(idOf));
      count.value = wanted === "" ? "" : ids.size === 0 ? "not among those drawn" : `${ids.size.toLocaleString("en")} found`;
      if (ids.size > mostNamed && ids.size <= mostListed) count.value += ": " + [...ids].sort(natural).join("; ");
      const centres = found.map(node => node.getBBox()); // all before any change, which would lay the page out again
      for (const [k, node] of found.entries()) {
        const { x, y, width } = centres[k], radius = width / 2 + 4, cx = x + width / 2, cy = y + width / 2;
        const mark = shape("g", { class: "found" });
        mark.append(shape("circle", { cx, cy, r: radius, stroke: "#000", "stroke-width": 2 }));
        if (ids.size <= mostNamed) {
          const label = shape("text", {
            x: cx, y: cy - radius - 4, "text-anchor": "middle", "font-size": 12, "font-weight": "bold",
            fill: "#000", stroke: "#fff", "stroke-width": 3, "paint-order": "stroke",
          });
          label.textContent = idOf(node);
          mark.append(label);
        }
        node.ownerSVGElement?.append(mark);
      }
    });
    return nodes.length > 0 ? [box, count] : [];
  };

  /** @param {HTMLElement} drawing */
  const equipFigure = drawing => {
    const tools = make("div", { className: "tools" });
    tools.append(
      button("Save SVG", () => save(drawing.dataset.name + ".svg", imageOf(drawing))),
      button("Save PNG", () => savePNG(drawing.dataset.name + ".png", imageOf(drawing))),
      ...nodeSearch(drawing));
    drawing.after(tools);
    highlightLinks(drawing);
  };

  // What is too wide for the screen says so.
  const widths = new ResizeObserver(entries => {
    for (const { target } of entries) target.parentElement?.classList.toggle("wide", target.scrollWidth > target.clientWidth + 1);
  });

  /** @type {(selector: string) => NodeListOf<HTMLElement>} */
  const each = selector => document.querySelectorAll(selector);
  each(".table").forEach(equipTable);
  each(".bibtex").forEach(box => {
    const entries = textOf(/** @type {HTMLElement} */ (box.querySelector("pre")));
    const tools = make("div", { className: "tools" });
    tools.append(button("Save BibTeX", () => save("references.bib", new Blob([entries], { type: "application/x-bibtex" }))));
    box.before(tools);
  });
  each(".drawing").forEach(equipFigure);
  each(".scroll").forEach(box => widths.observe(box));
}
