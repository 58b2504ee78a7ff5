// Several devices: side by side, and as a distribution.

/**
 * Short names that tell the devices apart.
 * @param {Device[]} devices
 * @returns {string[]}
 */
function deviceTitles(devices) {
  const parts = [(device) => device.run.host, (device) => device.run.started, (device) => device.file];
  let titles = devices.map(({name, id}) => (name ? `${name} (${id})` : `Device ${id}`));
  for (const partOf of parts) {
    const longer = titles.map((title, i) => [title, partOf(devices[i])].filter(Boolean).join(", "));
    const hostsDiffer = partOf === parts[0] && new Set(devices.map(partOf)).size > 1;
    if (hostsDiffer || new Set(longer).size > new Set(titles).size) titles = longer;
  }
  return titles;
}

/**
 * @param {Data} data
 * @param {string[]} titles
 * @param {View} view
 */
function sideBySideSection({devices, device_count: count, kernels}, titles, view) {
  if (devices.length < 2) return;
  const node = section(
    "side-by-side",
    "Side by side",
    "The rooflines share their axes and follow the choices above. " +
      "Percentages are against the first device that has the result." +
      (count > devices.length
        ? ` Shown are ${devices.length} of ${count}: one of each kind, then the outliers.`
        : ""),
  );
  const scenes = devices.map((device) =>
    sceneOf(device, kernels.length > LABELLED_KERNELS ? [] : kernels, view),
  );
  const drawn = scenes.filter(hasContent);
  const grid = node.append("div").attr("class", "grid");
  scenes.forEach(
    (scene, i) => hasContent(scene) && figure(grid, `roofline-${i}`, titles[i], roofline(scene, drawn)),
  );

  const onCurves = new Set(devices.flatMap((device) => resultsOnCurves(sweepsOf(device))));
  const cells = devices.flatMap((device, column) =>
    device.results.filter((result) => !onCurves.has(result)).map((result) => ({result, column})),
  );
  const rows = groupBy(cells, ({result}) => result.id).filter(([, row]) =>
    row.some(({result}) => result.status !== "skipped"),
  );
  const cellText = (row, column) => {
    const result = row.find((cell) => cell.column === column)?.result;
    if (!result || !isMeasured(result)) return result?.status ?? "–";
    const first = row
      .map((cell) => cell.result)
      .find((other) => isMeasured(other) && other.unit === result.unit);
    const change =
      first.method && result.method && first.method !== result.method
        ? "other method"
        : d3.format("+.1%")(result.value / first.value - 1);
    return lines(quantity(result.value, result.unit, 4), first !== result && first.value > 0 && change);
  };
  table(node, rows, [
    {title: "Benchmark", text: ([id]) => id},
    ...titles.map((title, column) => ({title, number: true, text: ([, row]) => cellText(row, column)})),
  ]);
}

/**
 * @param {Group} group
 * @returns {Draw}
 */
function distributionChart(group) {
  const outlier = {text: "outlier", colour: seriesStyle(1).colour, shape: d3.symbolTriangle};
  const deviations = group.distributions.flatMap(({bins}) => bins.map(([deviation]) => deviation));
  return rowChart({
    rows: group.distributions,
    axis: linearAxis([-0.02, 0.02, ...deviations], "Distance from the median of like devices", signedPercent),
    keys: [
      {text: "devices (a taller bar holds more)", colour: seriesStyle(0).colour, shape: d3.symbolSquare},
      outlier,
    ],
    name: (row) => row.id,
    value: (row) => quantity(row.median, row.unit),
    tip: (row) =>
      lines(
        row.id,
        `${row.count} devices, median ${quantity(row.median, row.unit, 4)}`,
        `${quantity(row.lowest, row.unit, 4)} to ${quantity(row.highest, row.unit, 4)}`,
      ),
    mark: (svg, {id, bins}, x, y) => {
      const height = d3.scaleSqrt([0, d3.max(bins, ([, count]) => count)], [1, 16]);
      const half = Math.max(0.75, (x(data.bin_width) - x(0)) * 0.45);
      for (const [at, count] of bins)
        addBar(svg, x(at) - half, x(at) + half, y, seriesStyle(0).colour, height(count));
      for (const {device, deviation, text} of group.outliers.filter(
        (one) => one.id === id && one.deviation !== null,
      )) {
        addMarker(svg, x.copy().clamp(true)(deviation), y, outlier, 56, lines(device, text)).attr(
          "class",
          "outlier",
        );
      }
    },
  });
}

/** @param {Group[]} groups */
function fleetSection(groups) {
  if (!groups.length) return;
  const node = section(
    "fleet",
    "Fleet",
    "Each device is judged against like devices, by the rules of roofbench check. " +
      "A result that follows the clock is judged per clock too, so an outlier can lie among the others.",
  );
  for (const group of groups) {
    const title = `${group.name}: ${rounded(group.size, 9)} devices`;
    if (group.distributions.length) figure(node, "fleet", title, distributionChart(group));
    else node.append("h3").text(title);
    if (!group.outlier_count) {
      node.append("p").text("No outliers.");
      continue;
    }
    const largest = (faults) =>
      faults.reduce((a, b) => (Math.abs(b.deviation ?? 1) > Math.abs(a.deviation ?? 1) ? b : a));
    table(
      node,
      groupBy(group.outliers, (outlier) => outlier.device),
      [
        {title: "Outlier", text: ([device]) => device},
        {title: "Faults", number: true, text: ([, faults]) => String(faults.length)},
        {title: "The largest", text: ([, faults]) => lines(largest(faults).id, largest(faults).text)},
      ],
    );
    table(folded(node, `Every fault (${group.outliers.length})`), group.outliers, [
      {title: "Outlier", text: (row) => row.device},
      {title: "Benchmark", text: (row) => row.id},
      {title: "Finding", text: (row) => row.text},
    ]);
    const more = group.outlier_count - group.outliers.length;
    if (more) node.append("p").text(`And ${more} more; roofbench check lists them all.`);
  }
}
