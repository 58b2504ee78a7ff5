// One device's results, the causes of their gaps, and the context of its run.

/** @param {Result[]} results */
function gapsSection(results) {
  const rows = results.filter((result) => result.gap);
  if (!rows.length) return;
  const [reached, clock, rest] = [seriesStyle(0).colour, "var(--clock)", FAINT];
  const node = section(
    "gaps",
    "Gaps",
    "The clock's part is what the limit loses at the clock that was read inside " +
      "the kernel. No cause was measured for the rest. The results table gives each limit's formula.",
  );
  figure(
    node,
    "gaps",
    "Share of the theoretical limit",
    rowChart({
      rows,
      axis: {
        scale: d3.scaleLinear().domain([
          0,
          Math.max(
            1,
            d3.max(rows, ({gap}) => gap.reached),
          ),
        ]),
        title: "Share of the limit",
        format: d3.format(".0%"),
        ticks: [0, 0.25, 0.5, 0.75, 1],
      },
      keys: [
        ["reached", reached],
        ["lost to the clock", clock],
        ["the rest", rest],
      ].map(([text, colour]) => ({text, colour, shape: d3.symbolSquare})),
      name: (result) => result.id,
      value: ({gap}) => percent(gap.reached),
      tip: (result) => lines(describeResult(result), result.peak_formula),
      mark: (svg, {gap}, x, y) => {
        addBar(svg, x(0), x(1), y, rest);
        if (gap.clock > 0) addBar(svg, x(1 - gap.clock), x(1), y, clock);
        addBar(svg, x(0), x(gap.reached), y, reached);
      },
    }),
  );
}

/**
 * @param {Result} result
 * @returns {string}
 */
function remarksOn(result) {
  if (!isMeasured(result)) return result.reason;
  const cold =
    result.cold_seconds !== null && `first call ${duration(result.cold_seconds)}, not among the samples`;
  return lines(
    result.gap?.text,
    result.peak_formula && `limit = ${result.peak_formula}`,
    cold,
    ...result.notes,
  );
}

/**
 * @param {Nodes} parent
 * @param {Result[]} results
 */
function resultsTable(parent, results) {
  const ifMeasured = (text) => (result) => (isMeasured(result) ? text(result) : "");
  const interval = ({low, high}) =>
    low !== null && high !== null && high > 0 && `± ${rounded((100 * (high - low)) / (high + low), 2)}%`;
  const cycles = (result) => result.better === "lower" && quantity(result.per_clock, "cycles");
  table(parent, results, [
    {title: "Benchmark", text: (result) => result.id},
    {
      title: "Result",
      number: true,
      text: (result) =>
        isMeasured(result)
          ? lines(quantity(result.value, result.unit, 4), interval(result), cycles(result))
          : result.status,
    },
    {
      title: "Limit",
      number: true,
      text: ({gap, unit}) =>
        gap ? lines(quantity(gap.limit, unit, 4), `${percent(gap.reached)} reached`) : "",
    },
    {
      title: "Clock",
      number: true,
      text: ifMeasured((result) =>
        lines(quantity(result.clock_mhz, "MHz", 4), quantity(result.power_watts, "W")),
      ),
    },
    {title: "Gap and remarks", text: remarksOn},
  ]).classed("alert", (result) => result.status === "failed");
}

/**
 * @param {Result[]} results those on no curve
 * @param {Sweep[]} sweeps
 */
function resultsSection(results, sweeps) {
  const node = section(
    "results",
    "Results",
    "A result is the median of its samples (from a CSV, their mean). " +
      "The ± is half the 95% confidence interval of the mean.",
  );
  const [skipped, run] = [true, false].map((skip) =>
    results.filter((result) => (result.status === "skipped") === skip),
  );
  if (run.length) resultsTable(node, run);
  for (const {name, curves} of sweeps.filter((sweep) => sweep.curves.length)) {
    const points = curves.flatMap((curve) => curve.results);
    resultsTable(folded(node, `${name} (${points.length} points)`), points);
  }
  if (skipped.length) resultsTable(folded(node, `Skipped (${skipped.length})`), skipped);
}

/** @param {Device} device */
function contextSection(device) {
  const node = section("context", "Context");
  const list = (parent, values) =>
    table(
      parent,
      Object.entries(values).filter(([, value]) => value !== null && value !== ""),
      [
        {title: "Name", text: ([name]) => name},
        {title: "Value", text: ([, value]) => String(value)},
      ],
    );
  list(node, {
    file: device.file,
    host: device.run.host,
    started: device.run.started,
    device: device.id,
    name: device.name,
    architecture: device.arch,
    "compute units": device.compute_units,
    partition: device.partition,
    "rated clock": quantity(device.rated_clock_mhz, "MHz", 4),
    UUID: device.uuid,
    "PCI address": device.pci_address,
    ...device.versions,
    ...device.run.versions,
  });
  for (const [title, values] of Object.entries({
    Config: device.run.config,
    "What the driver reported": device.facts,
  })) {
    if (Object.keys(values).length) list(folded(node, title), values);
  }
}

/**
 * What a reader must know before trusting the figures.
 * @param {Device} device
 * @returns {string[]}
 */
function warningsOn(device) {
  const failed = device.results.filter((result) => result.status === "failed");
  const named = failed
    .slice(0, 5)
    .map((result) => result.id)
    .join(", ");
  return [
    device.run.started && !device.run.complete && "This run did not finish.",
    failed.length &&
      `Failed, and left out of every figure: ${named}${failed.length > 5 ? ` and ${failed.length - 5} more` : ""}.`,
    ...device.notes,
    ...device.findings
      .filter((finding) => finding.warning)
      .map((finding) => `${finding.benchmark}: ${finding.text}`),
  ].filter(Boolean);
}
