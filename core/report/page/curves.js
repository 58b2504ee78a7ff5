// Sweeps: a curve over a numeric setting, else bars.

const FEWEST_CURVE_POINTS = 3;

/**
 * @typedef {{name: string, results: Result[]}} Series
 * @typedef {{name: string, unit: string, axis: string, title: string, curves: Series[], bars: Result[]}} Sweep
 */

/**
 * @param {Result[]} results
 * @param {string} key
 * @returns {number}
 */
const distinctValues = (results, key) => new Set(results.map((result) => result.params[key])).size;

/**
 * @param {Result[]} results
 * @returns {string[]} the swept settings in which they differ
 */
const varyingSettings = (results) =>
  [...new Set(results.flatMap((result) => result.swept))].filter((key) => distinctValues(results, key) > 1);

/** @type {(result: Result, keys: string[]) => string} */
const settingsText = (result, keys) =>
  keys
    .filter((key) => key in result.params)
    .map((key) => `${key}=${result.params[key]}`)
    .join(" ");

/**
 * The axis is the numeric setting with the most values. A number that follows from it (a matrix's other
 * sides) makes no series; every other setting does.
 * @param {Result[]} results of one benchmark, with the same swept settings
 * @returns {Sweep}
 */
function sweepOf(results) {
  const {name, unit} = results[0];
  const varying = varyingSettings(results);
  const numeric = varying.filter((key) => results.every((result) => typeof result.params[key] === "number"));
  const [axis] = [...numeric].sort((a, b) => distinctValues(results, b) - distinctValues(results, a));
  if (!axis) return {name, unit, axis: "", title: "", curves: [], bars: results};

  // Where enough results have another number equal to the axis (square matrices), those are the sweep, and
  // any other shapes lie on no curve.
  const isEqual = (result, key) => result.params[key] === result.params[axis];
  const equal = numeric.filter(
    (key) =>
      key !== axis &&
      distinctValues(
        results.filter((result) => isEqual(result, key)),
        axis,
      ) >= FEWEST_CURVE_POINTS,
  );
  const candidates = results.filter((result) => equal.every((key) => isEqual(result, key)));

  const alongAxis = groupBy(candidates, (result) => String(result.params[axis]));
  const follows = (key) =>
    numeric.includes(key) && alongAxis.every(([, same]) => distinctValues(same, key) === 1);
  const others = varyingSettings(candidates).filter((key) => !follows(key));
  const curves = groupBy(candidates, (result) => settingsText(result, others))
    .filter(([, members]) => members.length >= FEWEST_CURVE_POINTS)
    .map(([label, members]) => ({
      name: label,
      results: members.sort((a, b) => a.params[axis] - b.params[axis]),
    }));
  const onCurves = new Set(curves.flatMap((curve) => curve.results));
  const bars = results.filter((result) => !onCurves.has(result));
  return {name, unit, axis, title: [axis, ...equal].join(" = "), curves, bars};
}

/**
 * @param {Device} device
 * @returns {Sweep[]}
 */
function sweepsOf(device) {
  const swept = device.results.filter((result) => isMeasured(result) && result.swept.length);
  return groupBy(swept, (result) => JSON.stringify([result.name, result.unit, result.swept])).map(
    ([, results]) => sweepOf(results),
  );
}

/**
 * @param {Sweep[]} sweeps
 * @returns {Result[]}
 */
const resultsOnCurves = (sweeps) => sweeps.flatMap((sweep) => sweep.curves.flatMap((curve) => curve.results));

/**
 * @param {Sweep} sweep
 * @param {number[]} values
 * @returns {Axis}
 */
function sweptAxis({axis, title}, values) {
  const format = /bytes|working_set/.test(axis) ? byteSize : (value) => rounded(value, 7);
  const [low, high] = d3.extent(values);
  return low > 0 && high / low >= 8
    ? logAxis([low / 1.2, high * 1.2], 2, {title, format})
    : linearAxis(values, title, format);
}

/**
 * @param {Sweep} sweep
 * @param {Series[]} curves
 * @param {Finding[]} findings
 * @param {{unit: string, of: (result: Result) => number}} measure
 * @returns {Draw}
 */
function curveChart(sweep, curves, findings, measure) {
  return (svg, top, width) => {
    const all = curves.flatMap((curve) => curve.results);
    const x = sweptAxis(
      sweep,
      all.map((result) => result.params[sweep.axis]),
    );
    const y = valueAxis(
      all.map((result) => measure.of(result) * (findings.length ? 1.08 : 1)),
      measure.unit,
    );
    const {box, bottom} = addFrame(svg, x, y, {top, width, height: Math.max(220, width * 0.4)});
    const room = new Room(svg, box);
    const marked = findings.filter(
      ({at}) => at !== null && x.scale(at) >= box.left && x.scale(at) <= box.right,
    );
    for (const {at, text, warning} of marked) {
      addLine(
        svg,
        [
          [x.scale(at), box.top],
          [x.scale(at), box.bottom],
        ],
        {stroke: warning ? ALERT : MUTED, "stroke-dasharray": "4 3", class: "finding"},
        text,
      );
    }
    curves.forEach(({results}, i) => {
      const points = results.map((result) => [
        x.scale(result.params[sweep.axis]),
        y.scale(measure.of(result)),
      ]);
      addLine(svg, points, {stroke: seriesStyle(i).colour, "stroke-width": 1.75, class: "curve"});
      d3.pairs(points).forEach((ends) => room.avoid(ends));
      points.forEach(([px, py], j) => addMarker(svg, px, py, seriesStyle(i), 24, describeResult(results[j])));
    });
    for (const {at, label, warning, text} of marked) {
      const places = (size) =>
        d3
          .range(box.top + 9, box.bottom, LINE_HEIGHT)
          .flatMap((row) => [-1, 1].map((side) => [x.scale(at) + side * (size / 2 + 2), row]));
      room.place(`${warning ? "! " : ""}${shortened(label, 90)} ${x.format(at)}`, places, {
        fill: warning ? ALERT : INK,
        "data-tip": text,
      });
    }
    const keys =
      curves.length > 1 || curves[0].name ? curves.map(({name}, i) => ({...seriesStyle(i), text: name})) : [];
    return addLegend(svg, keys, bottom, width);
  };
}

/**
 * @param {Result[]} results
 * @returns {(result: Result) => string} the settings that tell each from the others
 */
function differingSettings(results) {
  const keys = varyingSettings(results);
  return (result) => settingsText(result, keys) || result.id;
}

/**
 * @param {Result[]} results
 * @returns {Draw}
 */
function barChart(results) {
  return rowChart({
    rows: results,
    axis: valueAxis(
      results.map((result) => result.value),
      results[0].unit,
    ),
    name: differingSettings(results),
    value: (result) => quantity(result.value, result.unit),
    tip: describeResult,
    mark: (svg, result, x, y) => addBar(svg, x(0), x(result.value), y, seriesStyle(0).colour),
  });
}

/**
 * @param {Device} device
 * @param {Sweep[]} sweeps
 */
function sweepsSection(device, sweeps) {
  if (!sweeps.some((sweep) => sweep.curves.length || sweep.bars.length > 1)) return;
  const grid = section("sweeps", "Sweeps").append("div").attr("class", "grid");
  for (const sweep of sweeps) {
    const findings = device.findings.filter((finding) => finding.benchmark === sweep.name);
    for (const first of d3.range(0, sweep.curves.length, SERIES)) {
      const curves = sweep.curves.slice(first, first + SERIES);
      const results = curves.flatMap((curve) => curve.results);
      figure(
        grid,
        sweep.name,
        sweep.name,
        curveChart(sweep, curves, findings, {unit: sweep.unit, of: (result) => result.value}),
      );
      if (results.every((result) => result.better === "lower" && result.per_clock !== null)) {
        figure(
          grid,
          `${sweep.name}-cycles`,
          `${sweep.name}, in cycles`,
          curveChart(sweep, curves, findings, {unit: "cycles", of: (result) => result.per_clock}),
        );
      }
    }
    if (sweep.bars.length > 1) figure(grid, `${sweep.name}-bars`, sweep.name, barChart(sweep.bars));
  }
  const findings = device.findings.filter((finding) => !finding.warning);
  if (findings.length) {
    d3.select("#sweeps")
      .append("ul")
      .selectAll("li")
      .data(findings)
      .join("li")
      .text((finding) => `${finding.benchmark}: ${finding.text}`);
  }
}
