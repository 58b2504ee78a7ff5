// Kernels under the roofs: the user's own, and the benchmarks that are points.

const OWN_STYLE = {colour: INK, shape: d3.symbolDiamond};
const LABELLED_KERNELS = 40;

/**
 * @param {Kernel} kernel
 * @param {Roofs} roofs
 * @param {string} datatype
 * @returns {{bound: string, rate: string, headroom: string}}
 */
function verdictOn(kernel, roofs, datatype) {
  const binding = bindingRoof(kernel, roofs, datatype);
  if (!binding) return {bound: "no roof was measured", rate: "", headroom: ""};
  const hint =
    binding.roof.kind === "memory"
      ? "a cache serves some of its bytes, or a count is wrong"
      : "check its datatype and counts";
  return {
    bound: lines(
      binding.roof.name,
      binding.doubt,
      kernel.rate > binding.rate * data.limit_tolerance && `above the roof: ${hint}`,
    ),
    rate: quantity(binding.rate, kernel.unit),
    headroom: `${d3.format(",.2f")(binding.rate / kernel.rate)}×`,
  };
}

/**
 * @param {Nodes} svg
 * @param {Scene} scene
 * @param {Scale} x
 * @param {Scale} y
 * @param {Room} room
 * @returns {{keys: Key[], label: () => void}} `label` names the user's kernels, as far as there is room
 */
function addKernels(svg, {kernels, roofs, view}, x, y, room) {
  const families = groupBy(kernels, (kernel) => kernel.family).reverse();
  const own = kernels.filter((kernel) => !kernel.family);
  const labelled = own.slice(0, LABELLED_KERNELS);
  for (const kernel of own.length > LABELLED_KERNELS ? [] : own) {
    const binding = bindingRoof(kernel, roofs, view.datatype);
    const ends = [kernel.rate, binding?.rate ?? kernel.rate].map((rate) => [
      x(kernel.intensity),
      y.copy().clamp(true)(rate),
    ]);
    addLine(svg, ends, {stroke: INK, opacity: 0.4});
  }
  const tipOf = (kernel) => {
    const {bound, headroom} = verdictOn(kernel, roofs, view.datatype);
    return lines(
      kernel.name,
      `${quantity(kernel.rate, kernel.unit)} at ${rounded(kernel.intensity)} operations per byte`,
      headroom && `${headroom} headroom to ${bound}`,
    );
  };
  const keys = families.map(([family, members], i) => {
    const style = family
      ? {colour: seriesStyle(roofs.memory.length + i).colour, shape: seriesStyle(i + 1).shape}
      : OWN_STYLE;
    for (const kernel of members) {
      addMarker(svg, x(kernel.intensity), y(kernel.rate), style, family ? 30 : 56, tipOf(kernel)).attr(
        "class",
        "kernel",
      );
      room.marks.push([x(kernel.intensity), y(kernel.rate)]);
    }
    return {...style, text: family || "your kernels"};
  });
  const label = () =>
    labelled.forEach((kernel) =>
      room.placeBeside(shortened(kernel.name, 150), x(kernel.intensity), y(kernel.rate), {
        "data-tip": tipOf(kernel),
      }),
    );
  return {keys, label};
}

/**
 * @param {Nodes} parent
 * @param {Kernel[]} kernels
 * @param {Roofs} roofs
 * @param {string} datatype
 */
function kernelTable(parent, kernels, roofs, datatype) {
  table(
    parent,
    kernels.map((kernel) => ({...kernel, verdict: verdictOn(kernel, roofs, datatype)})),
    [
      {title: "Kernel", text: (row) => lines(row.name, row.datatype)},
      {title: "Headroom", number: true, text: (row) => row.verdict.headroom},
      {title: "Bound by", text: (row) => row.verdict.bound},
      {title: "Achieved", number: true, text: (row) => quantity(row.rate, row.unit)},
      {title: "Attainable", number: true, text: (row) => row.verdict.rate},
      {title: "Operations per byte", number: true, text: (row) => rounded(row.intensity)},
    ],
  );
}

/**
 * @param {Device} device
 * @param {UserKernel[]} own
 * @param {View} view
 */
function kernelsSection(device, own, view) {
  const kernels = kernelsOf(device, own);
  if (!kernels.length) return;
  const node = section(
    "kernels",
    "Kernels",
    "A kernel is bound by the slowest memory or by the highest dense roof " +
      "of its datatype, whichever is lower at its intensity. Headroom is how much faster that roof lets it run.",
  );
  for (const [family, members] of groupBy(kernels, (kernel) => kernel.family)) {
    const isOpen = !family && members.length <= LABELLED_KERNELS;
    const parent = isOpen ? node : folded(node, `${family || "Your kernels"} (${members.length})`);
    kernelTable(parent, members, roofsOf(device), view.datatype);
  }
}
