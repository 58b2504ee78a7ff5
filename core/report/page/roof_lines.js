// A roofline's roofs and ridges, and their names.

/** @type {Record<string, {colour: string, width: number, dash?: string}>} */
const ROOF_STYLES = {
  matrix: {colour: INK, width: 2},
  vector: {colour: MUTED, width: 1.25},
  sparse: {colour: MUTED, width: 1.5, dash: "9 3 2 3"},
};
const LIMIT_STYLE = {"stroke-dasharray": "2 3", "stroke-width": 1, class: "limit"};

/**
 * Names each compute roof in the right margin.
 * @param {Nodes} svg
 * @param {Roof[]} roofs
 * @param {(roof: Roof) => string} nameOf
 * @param {Scale} y
 * @param {Box} box
 */
function labelComputeRoofs(svg, roofs, nameOf, y, box) {
  spreadOut(
    roofs.map((roof) => y(roof.rate)),
    box.top,
    box.bottom - 8,
  ).forEach((at, i) => {
    const roof = roofs[i];
    addLine(
      svg,
      [
        [box.right + 2, y(roof.rate)],
        [box.right + 12, at],
        [box.right + 15, at],
      ],
      {stroke: FAINT},
    );
    addText(svg, nameOf(roof), box.right + 18, at, {
      fill: ROOF_STYLES[roof.kind].colour,
      "data-tip": describeRoof(roof),
    });
  });
}

/**
 * Draws the roofs and their ridges.
 * @param {Nodes} svg
 * @param {Scene} scene
 * @param {Scale} x
 * @param {Scale} y
 * @param {Room} room
 * @returns {() => Key[]} labels them, once the kernels have their places; returns the levels it had no room
 *   for
 */
function addRoofs(svg, {roofs: {memory, compute}, view}, x, y, room) {
  const [[left, right], [floor, ceiling]] = [x.domain(), y.domain()];
  const highest = compute[0]?.rate ?? ceiling;
  const at = (intensity, rate) => [x(intensity), y(rate)];
  const slope = (bandwidth, top) =>
    [Math.max(left, floor / bandwidth), Math.min(right, top / bandwidth)].map((intensity) =>
      at(intensity, intensity * bandwidth),
    );
  const level = (rate, bandwidth) => [at(Math.max(left, rate / bandwidth), rate), at(right, rate)];
  const fastest = memory[memory.length - 1] ?? {rate: Infinity, limit: null};
  const draw = (roof, ends, limitEnds, style) => {
    if (view.limits && roof.limit) {
      addLine(
        svg,
        limitEnds(),
        {stroke: style.stroke, ...LIMIT_STYLE},
        `${roof.name}, theoretical: ${quantity(roof.limit, roof.unit, 4)}`,
      );
      room.avoid(limitEnds());
    }
    addLine(svg, ends, {class: "roof", ...style}, describeRoof(roof));
    room.avoid(ends);
  };

  if (memory.length && compute.length) {
    const outline = [
      ...slope(memory[0].rate, highest),
      at(right, highest),
      at(right, floor),
      at(left, floor),
    ];
    addLine(svg, outline, {fill: seriesStyle(0).colour, opacity: 0.06});
  }
  for (const roof of compute) {
    const {colour, width, dash} = ROOF_STYLES[roof.kind];
    draw(roof, level(roof.rate, fastest.rate), () => level(roof.limit, fastest.limit ?? fastest.rate), {
      stroke: colour,
      "stroke-width": width,
      "stroke-dasharray": dash,
    });
  }
  memory.forEach((roof, i) => {
    const {colour} = seriesStyle(i);
    // Where two levels coincide, the one line alternates their colours.
    const coincides = i > 0 && y(memory[i - 1].rate) - y(roof.rate) < 1.5;
    draw(roof, slope(roof.rate, highest), () => slope(roof.limit, compute[0]?.limit ?? highest), {
      stroke: colour,
      "stroke-width": 2,
      "stroke-dasharray": coincides ? "16" : null,
    });
  });

  // With every datatype shown, only the slowest memory's ridges are marked: all of them would be a cloud.
  const ridges = (view.datatype ? memory : memory.slice(0, 1)).flatMap((from, i) =>
    compute.map((to) => ({
      intensity: to.rate / from.rate,
      rate: to.rate,
      name: `${from.name} and ${to.name}`,
      colour: seriesStyle(i).colour,
    })),
  );
  for (const {intensity, rate, name, colour} of ridges) {
    const [cx, cy] = at(intensity, rate);
    add(svg, "circle", {
      cx,
      cy,
      r: 3.25,
      fill: PAGE,
      stroke: colour,
      "stroke-width": 1.5,
      class: "ridge",
      "data-tip": `Ridge of ${name}\n${rounded(intensity)} operations per byte`,
    });
    room.marks.push([cx, cy]);
  }

  return () => {
    const keys = memory.map((roof, i) => ({
      roof,
      text: `${roof.name} ${quantity(roof.rate, roof.unit)}`,
      colour: seriesStyle(i).colour,
    }));
    // A name stands above its line; only the lowest has room below.
    const unlabelled = keys.filter((key) => {
      const offsets = key.roof === memory[0] ? [-10, -14, 10, 14] : [10, 14];
      return !labelSlope(room, key, slope(key.roof.rate, highest), offsets, describeRoof(key.roof));
    });
    for (const {intensity, rate, colour} of view.datatype ? ridges : ridges.slice(0, 1)) {
      const [cx, cy] = at(intensity, rate);
      const text = view.datatype ? rounded(intensity) : `ridge ${rounded(intensity)}`;
      room.place(
        text,
        (width) => [
          [cx, cy - 12],
          [cx, cy - 19],
          [cx + width / 2 + 5, cy + 12],
        ],
        {fill: colour},
      );
    }
    return unlabelled.reverse();
  };
}

/**
 * @param {Room} room
 * @param {Key} key
 * @param {number[][]} ends
 * @param {number[]} offsets above the line
 * @param {string} tip
 * @returns {boolean} whether it fitted
 */
function labelSlope(room, {text, colour}, [[x0, y0], [x1, y1]], offsets, tip) {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const places = (width) =>
    offsets.flatMap((offset) =>
      d3
        .range(width / 2 + 12, Math.hypot(x1 - x0, y1 - y0) - width / 2, 8)
        .map((along) => [x0 + along * cos + offset * sin, y0 + along * sin - offset * cos]),
    );
  return room.place(text, places, {fill: colour, "data-tip": tip}, angle);
}
