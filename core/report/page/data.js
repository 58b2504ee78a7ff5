// The page's data, as page.cpp writes it. Results keep the field names of results.json.

/**
 * @typedef {Record<string, any>} Values text, numbers and booleans
 * @typedef {{limit: number, reached: number, clock: ?number, rest: number, text: string}} Gap
 * @typedef {{id: string, name: string, method: ?number, status: string, reason: string, params: Values, swept: string[],
 *   unit: string, better: string, roof: ?string, label: string, value: ?number, low: ?number, high: ?number,
 *   clock_mhz: ?number, per_clock: ?number, peak: ?number, peak_at_clock: ?number, peak_formula: string,
 *   intensity: ?number, cold_seconds: ?number, seconds: ?number, power_watts: ?number, notes: string[],
 *   details: Values, samples: number[], sample_times: number[], sample_clocks_mhz: (?number)[],
 *   sample_watts: (?number)[], throttled_samples: number[], gap: ?Gap}} Result
 * @typedef {{benchmark: string, text: string, label: string, at: ?number, warning: boolean}} Finding
 * @typedef {{host: string, started: string, complete: boolean, versions: Values, config: Values}} Run
 * @typedef {{id: string, file: string, run: Run, uuid: string, pci_address: string, name: string,
 *   arch: string, compute_units: ?number, partition: string, rated_clock_mhz: ?number, versions: Values,
 *   facts: Values, notes: string[], results: Result[], findings: Finding[]}} Device
 * @typedef {{name: string, flops: number, bytes: number, seconds: number, datatype: string}} UserKernel
 * @typedef {{id: string, unit: string, count: number, median: number, lowest: number, highest: number,
 *   bins: number[][]}} Distribution a bin is [deviation from the median, devices]
 * @typedef {{device: string, id: string, deviation: ?number, text: string}} Outlier
 * @typedef {{name: string, size: number, distributions: Distribution[], outliers: Outlier[],
 *   outlier_count: number}} Group like devices
 * @typedef {{devices: Device[], device_count: number, groups: Group[], bin_width: number,
 *   kernels: UserKernel[], limit_tolerance: number, licence: string}} Data
 *
 * @typedef {{device: number, datatype: string, limits: boolean, sparse: boolean}} View what the reader chose
 * @typedef {d3.Selection<any, any, any, any>} Nodes a D3 selection
 * @typedef {d3.ScaleContinuousNumeric<number, number>} Scale
 */

/** @type {Data} */
const data = JSON.parse(document.getElementById("data").textContent);
