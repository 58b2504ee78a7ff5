// The samples behind each figure: their spread, and their course under sustained load.

const SUSTAINED_SECONDS = 1;

/** @param {Result[]} results */
function spreadSection(results) {
  const rows = results
    .filter((result) => result.samples.length > 1 && result.value > 0)
    .map((result) => {
      const deviations = result.samples.map((sample) => sample / result.value - 1).sort(d3.ascending);
      return {result, quartiles: [0, 0.25, 0.75, 1].map((share) => d3.quantile(deviations, share))};
    });
  if (!rows.length) return;
  const {colour} = seriesStyle(0);
  const throttled = {text: "throttled sample", ...seriesStyle(1)};
  const node = section(
    "spread",
    "Spread",
    "Every sample counts, throttled ones too. " +
      "A line spans all of a result's samples, and its box the middle half.",
  );
  figure(
    node,
    "spread",
    "Sample spread",
    rowChart({
      rows,
      axis: linearAxis(
        [-0.001, 0.001, ...rows.flatMap((row) => row.quartiles)],
        "Distance from the median",
        signedPercent,
      ),
      keys: rows.some(({result}) => result.throttled_samples.length) ? [throttled] : [],
      name: ({result}) => result.id,
      value: ({result}) => `n = ${result.samples.length}`,
      tip: ({result}) =>
        lines(
          result.id,
          d3
            .extent(result.samples)
            .map((end) => quantity(end, result.unit, 4))
            .join(" to "),
          `${result.throttled_samples.length} of ${result.samples.length} samples throttled`,
        ),
      mark: (svg, {result, quartiles}, x, y) => {
        const [lowest, lower, upper, highest] = quartiles.map(x);
        addLine(
          svg,
          [
            [lowest, y],
            [highest, y],
          ],
          {stroke: colour, "stroke-width": 1.5},
        );
        addBar(svg, lower - 0.5, upper + 0.5, y, colour, 11);
        const places = result.throttled_samples.map(
          (index) => Math.round(x(result.samples[index] / result.value - 1) / 4) * 4,
        );
        for (const at of new Set(places.filter(Number.isFinite))) addMarker(svg, at, y + 7, throttled, 9);
      },
    }),
  );
}

/**
 * @param {Result[]} results
 * @param {string} unit
 * @param {(result: Result) => (?number)[]} seriesOf
 * @returns {Draw}
 */
function timeChart(results, unit, seriesOf) {
  return (svg, top, width) => {
    const known = results.map((result) =>
      d3.zip(result.sample_times, seriesOf(result)).filter(([, value]) => value !== null),
    );
    const values = known.flat().map(([, value]) => value);
    const x = linearAxis([0, d3.max(known.flat(), ([time]) => time)], "Seconds under load");
    const {title, format} = valueAxis(values, unit);
    const y = linearAxis([d3.min(values) * 0.98, d3.max(values) * 1.02], title, format);
    const {bottom} = addFrame(svg, x, y, {top, width, height: Math.max(180, width * 0.33)});
    known.forEach((series, i) => {
      if (!series.length) return;
      const points = series.map(([time, value]) => [x.scale(time), y.scale(value)]);
      addLine(svg, points, {stroke: seriesStyle(i).colour, "stroke-width": 1.25, class: "timeline"});
      for (const j of d3.range(0, series.length, Math.ceil(series.length / 16))) {
        addMarker(
          svg,
          points[j][0],
          points[j][1],
          seriesStyle(i),
          24,
          `${results[i].id}\n${quantity(series[j][1], unit, 4)} after ${rounded(series[j][0])} s`,
        );
      }
    });
    const nameOf = differingSettings(results);
    return addLegend(
      svg,
      results.map((result, i) => ({...seriesStyle(i), text: nameOf(result)})),
      bottom,
      width,
    );
  };
}

/** @param {Result[]} results */
function sustainedSection(results) {
  const sustained = results.filter(
    (result) =>
      result.samples.length >= 10 &&
      result.sample_times.length === result.samples.length &&
      d3.max(result.sample_times) >= SUSTAINED_SECONDS,
  );
  if (!sustained.length) return;
  const node = section(
    "sustained",
    "Under load",
    "Results that ran for a second or more, sample by sample. " + "These axes do not start at zero.",
  );
  for (const [, all] of groupBy(sustained, (result) => `${result.name} ${result.unit}`)) {
    for (const first of d3.range(0, all.length, SERIES)) {
      const some = all.slice(first, first + SERIES);
      const grid = node.append("div").attr("class", "grid");
      for (const [title, unit, field] of [
        ["over time", some[0].unit, "samples"],
        ["clock", "MHz", "sample_clocks_mhz"],
        ["power", "W", "sample_watts"],
      ]) {
        if (!some.some((result) => result[field].some((value) => value !== null))) continue;
        const name = `${some[0].name} ${title}`;
        figure(
          grid,
          name,
          name,
          timeChart(some, unit, (result) => result[field]),
        );
      }
    }
  }
}
