// The page's HTML parts. Everything from a file enters the page through .text(), never as markup.

/**
 * @param {string} id
 * @param {string} title
 * @param {string} lead
 * @returns {Nodes}
 */
function section(id, title, lead = "") {
  const node = d3.select("main").append("section").attr("id", id);
  node.append("h2").text(title);
  if (lead) node.append("p").text(lead);
  d3.select("nav").append("a").attr("href", `#${id}`).text(title);
  return node;
}

/**
 * @param {Nodes} parent
 * @param {string} summary
 * @returns {Nodes}
 */
function folded(parent, summary) {
  const details = parent.append("details");
  details.append("summary").text(summary);
  return details;
}

/**
 * A cell's lines after its first are set small. Columns with nothing in them are left out.
 * @template T
 * @param {Nodes} parent
 * @param {T[]} rows
 * @param {{title: string, text: (row: T) => string, number?: boolean}[]} columns
 * @returns {Nodes} the rows
 */
function table(parent, rows, columns) {
  const shown = columns.filter((column) => rows.some((row) => column.text(row)));
  const node = parent.append("div").attr("class", "scroll").append("table");
  node
    .append("thead")
    .append("tr")
    .selectAll("th")
    .data(shown)
    .join("th")
    .classed("number", (column) => column.number)
    .text((column) => column.title);
  return node
    .append("tbody")
    .selectAll("tr")
    .data(rows)
    .join("tr")
    .each(function (row) {
      for (const column of shown) {
        const [first, ...rest] = column.text(row).split("\n");
        const cell = d3.select(this).append("td").classed("number", column.number).text(first);
        for (const line of rest) cell.append("small").text(line);
      }
    });
}

/**
 * @param {Nodes} parent
 * @param {string} title
 * @param {string[][]} options each a value and its text
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
function selector(parent, title, options, chosen, choose) {
  const select = parent.append("label").text(`${title} `).append("select").attr("id", title.toLowerCase());
  select
    .selectAll("option")
    .data(options)
    .join("option")
    .attr("value", ([value]) => value)
    .text(([, text]) => text);
  select.property("value", chosen).on("change", () => choose(select.property("value")));
}

/**
 * @param {Nodes} parent
 * @param {string} id
 * @param {string} title
 * @param {boolean} checked
 * @param {(checked: boolean) => void} choose
 */
function checkbox(parent, id, title, checked, choose) {
  const label = parent.append("label");
  const box = label.append("input").attr("type", "checkbox").attr("id", id).property("checked", checked);
  box.on("change", () => choose(box.property("checked")));
  label.append("span").text(` ${title}`);
}

/** Shows the data-tip of the mark under the pointer or the finger. @param {PointerEvent} event */
function showTooltip(event) {
  const tooltip = document.getElementById("tooltip");
  const mark = /** @type {Element} */ (event.target).closest("[data-tip]");
  tooltip.hidden = !mark;
  if (!mark) return;
  tooltip.textContent = mark.getAttribute("data-tip");
  tooltip.style.left = "0";
  const [width, height] = [tooltip.offsetWidth, tooltip.offsetHeight];
  const room = document.documentElement.clientWidth - width - 4;
  tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 12, room))}px`;
  tooltip.style.top = `${event.clientY > height + 16 ? event.clientY - height - 12 : event.clientY + 20}px`;
}
