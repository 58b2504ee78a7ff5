// The roofline model: a device's roofs, and the one that binds a kernel. Rates here have no prefix.

/**
 * @typedef {{kind: string, label: string, name: string, rate: number, limit: ?number, unit: string,
 *   result: Result, rivals: number}} Roof `rivals` counts the lower results of its kind and label
 * @typedef {{memory: Roof[], compute: Roof[]}} Roofs memory from slow to fast, compute from fast to slow
 * @typedef {{name: string, family: string, datatype: string, intensity: number, rate: number, unit: string}} Kernel
 *   `family` is the benchmark that measured it; empty for the user's own
 */

/**
 * The highest measured result of each level and datatype.
 * @param {Device} device
 * @returns {Roofs}
 */
function roofsOf(device) {
  const candidates = device.results
    .filter((result) => result.roof && isMeasured(result) && result.value > 0)
    .map((result) => {
      const {value: rate, unit} = unprefixed(result.value, result.unit);
      const label = result.label || result.name;
      const name = result.roof === "memory" ? label : `${result.roof} ${label}`;
      return {
        kind: result.roof,
        label,
        name,
        rate,
        unit,
        result,
        limit: result.gap && rate / result.gap.reached,
      };
    })
    .sort((a, b) => b.rate - a.rate);
  const roofs = groupBy(candidates, (roof) => roof.name).map(([, like]) => ({
    ...like[0],
    rivals: like.length - 1,
  }));
  return {
    memory: roofs.filter((roof) => roof.kind === "memory").reverse(),
    compute: roofs.filter((roof) => roof.kind !== "memory"),
  };
}

/**
 * The user's kernels, then the results that are points under the roofs.
 * @param {Device} device
 * @param {UserKernel[]} own
 * @returns {Kernel[]}
 */
function kernelsOf(device, own) {
  const measured = device.results.filter(
    (result) => !result.roof && isMeasured(result) && result.value > 0 && result.intensity > 0,
  );
  return [
    ...own.map(({name, datatype, flops, bytes, seconds}) => ({
      name,
      family: "",
      datatype,
      intensity: flops / bytes,
      rate: flops / seconds,
      unit: "FLOP/s",
    })),
    ...measured.map((result) => {
      const {value: rate, unit} = unprefixed(result.value, result.unit);
      return {
        name: result.id,
        family: result.name,
        datatype: result.label,
        intensity: result.intensity,
        rate,
        unit,
      };
    }),
  ];
}

/**
 * The lower of the slowest memory's roof and the highest dense roof of the kernel's datatype.
 * @param {Kernel} kernel
 * @param {Roofs} roofs
 * @param {string} chosen stands in for a kernel that names no datatype; empty for any
 * @returns {?{roof: Roof, rate: number, doubt: string}} `doubt` says what the verdict had to do without
 */
function bindingRoof(kernel, roofs, chosen) {
  const datatype = kernel.datatype || chosen;
  const compute = roofs.compute.find(
    (roof) => roof.kind !== "sparse" && (!datatype || roof.label === datatype),
  );
  const memory = roofs.memory[0];
  const bounds = [
    memory && {roof: memory, rate: memory.rate * kernel.intensity},
    compute && {roof: compute, rate: compute.rate},
  ];
  const [lowest] = bounds.filter(Boolean).sort((a, b) => a.rate - b.rate);
  const doubt = lines(
    !memory && "no memory roof was measured",
    !compute && `no ${datatype || "compute"} roof was measured`,
    compute && !datatype && "no datatype given: choose one above",
  );
  return lowest ? {...lowest, doubt} : null;
}

/**
 * @param {Roof} roof
 * @returns {string}
 */
function describeRoof(roof) {
  return lines(
    `${roof.name}: ${quantity(roof.rate, roof.unit, 4)}`,
    `from ${roof.result.id}${roof.rivals ? `, the highest of ${roof.rivals + 1}` : ""}`,
    roof.limit && `${percent(roof.rate / roof.limit)} of ${quantity(roof.limit, roof.unit, 4)}`,
    roof.result.peak_formula,
    roof.result.gap?.text,
  );
}
