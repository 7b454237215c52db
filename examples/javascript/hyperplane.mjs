// Chapter 7: signed measures and the hyperplane classifier. A `table` is that of 1.1.
import { choquet, fromTable, tabulate } from "./measures.mjs";
import {
  ascendingOrder,
  difference,
  dot,
  euclideanLength,
  isNear,
  largestMagnitude,
  range,
  smallest,
  sum,
} from "./numbers.mjs";

// 7.1
export const isSignedMeasure = (table) => isNear(table[0], 0);

// 7.2
export const isRegular = (table) => isSignedMeasure(table) && isNear(largestMagnitude(table), 1);

// 7.3
export const sparseTable = (n, subsets, coefficients) =>
  tabulate(n, (set) =>
    sum(coefficients.filter((_, i) => subsets[i].every((element) => set.includes(element)))),
  );

// 7.4: a larger subset is a smaller one followed by a later element.
export function kAdditiveSubsets(n, k) {
  const extensions = (subset) =>
    range(n)
      .filter((element) => element > (subset.at(-1) ?? -1))
      .map((element) => [...subset, element]);
  const bySize = [[[]]];
  while (bySize.length <= Math.min(k, n)) bySize.push(bySize.at(-1).flatMap(extensions));
  return bySize.slice(1).flat();
}

// 7.5, in Möbius form
export function sparseChoquet(x, subsets, coefficients) {
  const minima = subsets.map((subset) => smallest(subset.map((element) => x[element])));
  return dot(coefficients, minima);
}

// 7.7, and 7.6 with a = 0
export function projection(x, table, a, b) {
  const values = x.map((value, i) => a[i] + b[i] * value);
  return choquet(values, fromTable(table));
}

// 7.8
export const measureNorm = (table) => euclideanLength(table);

// 7.9
export const signedDistance = (projected, threshold, table) =>
  (projected - threshold) / measureNorm(table);

// 7.11
export const defaultPenalty = (upperCount, lowerCount) => Math.abs(upperCount - lowerCount) + 1;

// 7.12, and 7.10 with a penalty of 1. A margin is negative on the wrong side.
export function penalisedDistance(upper, lower, threshold, table, penalty) {
  const margins = [...upper.map((y) => y - threshold), ...lower.map((y) => threshold - y)];
  const penalised = margins.map((margin) => (margin < 0 ? penalty * margin : margin));
  return sum(penalised) / measureNorm(table);
}

// 7.13
export function multiclassDistance(projections, classes, thresholds, table, penalties) {
  const distances = thresholds.map((threshold, t) => {
    const upper = projections.filter((_, row) => classes[row] > t);
    const lower = projections.filter((_, row) => classes[row] <= t);
    return penalisedDistance(upper, lower, threshold, table, penalties[t]);
  });
  return sum(distances);
}

// 7.14
export const inUpperClass = (projected, threshold) => projected >= threshold;

// 7.15
export const intervalClass = (projected, thresholds) =>
  thresholds.filter((threshold) => inUpperClass(projected, threshold)).length;

// 7.16
export function normalisedHyperplane(table, a, b, thresholds) {
  const shift = smallest(a);
  const slopeScale = largestMagnitude(b) || 1;
  const measureScale = largestMagnitude(table) || 1;
  return {
    measure: table.map((value) => value / measureScale),
    a: a.map((value) => (value - shift) / slopeScale),
    b: b.map((value) => value / slopeScale),
    thresholds: thresholds.map(
      (threshold) => (threshold - shift * table.at(-1)) / (slopeScale * measureScale),
    ),
  };
}

export function regularCoefficients(n, subsets, coefficients) {
  const total = (sign) => sum(coefficients.filter((value) => sign * value > 0));
  const extremes = n > 16 ? [total(1), total(-1)] : sparseTable(n, subsets, coefficients);
  const largest = largestMagnitude(extremes) || 1;
  return coefficients.map((value) => value / largest);
}

// 7.17
const centre = (rows) => rows[0].map((_, i) => sum(rows.map((row) => row[i])) / rows.length);

export const centreDistance = (upper, lower) =>
  euclideanLength(difference(centre(upper), centre(lower)));

// 7.18
export function classOrder(centres) {
  let axis = centres[0].map(() => 0);
  centres.forEach((from, i) => {
    for (const to of centres.slice(i + 1)) {
      const span = difference(to, from);
      if (dot(span, span) > dot(axis, axis)) axis = span;
    }
  });
  return ascendingOrder(centres.map((point) => dot(point, axis)));
}

// 7.19. This form of ln(1 + e^z) does not overflow.
const softPlus = (z) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z)));

export const logisticLoss = (projections, classes, thresholds, scale) =>
  sum(
    projections.flatMap((projected, r) =>
      thresholds.map((b, t) => softPlus((classes[r] > t ? -1 : 1) * scale * (projected - b))),
    ),
  );
