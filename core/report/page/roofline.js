// The hierarchical roofline.

/** @typedef {{roofs: Roofs, kernels: Kernel[], view: View}} Scene what one roofline shows */

const COMPACT_WIDTH = 640;

/**
 * @param {Device} device
 * @param {UserKernel[]} own
 * @param {View} view
 * @returns {Scene}
 */
function sceneOf(device, own, view) {
  const {memory, compute} = roofsOf(device);
  const chosen = (datatype) => !view.datatype || !datatype || datatype === view.datatype;
  return {
    roofs: {
      memory,
      compute: compute.filter((roof) => chosen(roof.label) && (view.sparse || roof.kind !== "sparse")),
    },
    kernels: kernelsOf(device, own).filter((kernel) => chosen(kernel.datatype)),
    view,
  };
}

/**
 * @param {Scene} scene
 * @returns {boolean}
 */
const hasContent = ({roofs, kernels}) => roofs.memory.length + roofs.compute.length + kernels.length > 0;

/**
 * Axes that hold every ridge and kernel of the scenes.
 * @param {Scene[]} scenes
 * @returns {[Axis, Axis]}
 */
function rooflineAxes(scenes) {
  const memory = scenes.flatMap(({roofs}) => roofs.memory.map((roof) => roof.rate));
  const compute = scenes.flatMap(({roofs}) =>
    roofs.compute.flatMap((roof) => [roof.rate, roof.limit ?? roof.rate]),
  );
  const kernels = scenes.flatMap((scene) => scene.kernels);
  const ridges =
    memory.length && compute.length
      ? [d3.min(compute) / d3.max(memory), d3.max(compute) / d3.min(memory)]
      : [1];
  const xs = [
    0.1,
    ridges[0] / 4,
    d3.max(ridges) * 5,
    ...kernels.flatMap(({intensity}) => [intensity / 1.5, intensity * 1.5]),
  ];
  const [left, right] = d3.extent(xs);
  const ys = [
    ...compute,
    ...kernels.map(({rate}) => rate),
    ...memory.map((rate) => rate * (compute.length ? left : right)),
  ];
  const floor = d3.min([...ys.map((rate) => rate / 2), ...memory.map((rate) => rate * left)]);
  const top = d3.max([...ys, ...(compute.length ? [] : memory.map((rate) => rate * right))]);
  return [
    logAxis(xs, 10, {title: "Arithmetic intensity (operations per byte)", format: rounded}),
    logAxis([floor, Math.max(top * 2.2, floor * 10)], 10, {
      title: "Operations per second",
      format: (rate) => (rate >= 1 && rate < 1e21 ? d3.format("~s")(rate) : rounded(rate)),
    }),
  ];
}

/**
 * @param {Scene} scene
 * @param {Scene[]} peers the scenes that share its axes
 * @returns {Draw}
 */
function roofline(scene, peers = [scene]) {
  return (svg, top, width) => {
    const {memory, compute} = scene.roofs;
    const compact = width < COMPACT_WIDTH;
    const nameOf = (roof) =>
      compact
        ? `${roof.kind[0].toUpperCase()} ${shortened(roof.label, 40)} ${d3.format(".3s")(roof.rate)}`
        : `${shortened(roof.name, 110)}: ${quantity(roof.rate, roof.unit)}`;
    const named = peers.flatMap((peer) => peer.roofs.compute);
    const margin = 22 + (d3.max(named, (roof) => textWidth(nameOf(roof))) ?? 0);
    const height = Math.max(compact ? 340 : width * 0.5, (compute.length + 1) * LINE_HEIGHT);
    const [x, y] = rooflineAxes(peers);
    const {box, bottom} = addFrame(svg, x, y, {top, width, height, margin});
    const room = new Room(svg, box);
    const labelRoofs = addRoofs(svg, scene, x.scale, y.scale, room);
    const {keys: kernelKeys, label: labelKernels} = addKernels(svg, scene, x.scale, y.scale, room);
    const unlabelled = labelRoofs();
    labelKernels();
    labelComputeRoofs(svg, compute, nameOf, y.scale, box);

    const kinds = Object.entries(ROOF_STYLES)
      .filter(([kind]) => compute.some((roof) => roof.kind === kind))
      .map(([kind, style]) => ({...style, text: compact ? `${kind[0].toUpperCase()}: ${kind}` : kind}));
    const limits = svg.select(".limit").empty() ? [] : [{text: "theoretical", colour: MUTED, dash: "2 3"}];
    const ridges = svg.select(".ridge").empty()
      ? []
      : [{text: "ridge point", ...seriesStyle(0), hollow: true}];
    return addLegend(svg, [...unlabelled, ...kinds, ...limits, ...ridges, ...kernelKeys], bottom + 4, width);
  };
}
