// A bar for each target that is set against a peer, on a log scale from the line where the two are equal.

import escape from "escape-html";
import type { Result } from "../tools/bench.ts";
import { advantage, isMet, neededAdvantage } from "./verdict.ts";

const [WIDTH, LABELS, MARGIN, TOP, ROW] = [920, 470, 70, 56, 24];

const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328; dominant-baseline: middle }
  .quiet { fill: #656d76 } .page { fill: #fff } .met { fill: #2f81f7 } .missed { fill: #e08a1e }
  .grid { stroke: #8884 } .target, .equal { stroke: #1f2328 } .target { stroke-width: 2 }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 } .quiet { fill: #9198a1 } .page { fill: #0d1117 } .target, .equal { stroke: #e6edf3 }
  }`;

export function chart(all: Result[]): string {
  const results = all.filter((result) => result.against?.peer && neededAdvantage(result.target));
  const powers = results
    .flatMap((result) => [advantage(result), Number(neededAdvantage(result.target))])
    .map(Math.log2);
  const [low, high] = [Math.floor(Math.min(-1, ...powers)), Math.ceil(Math.max(1, ...powers))];
  const x = (ratio: number) =>
    Math.round(LABELS + ((Math.log2(ratio) - low) / (high - low)) * (WIDTH - LABELS - MARGIN));
  const height = TOP + results.length * ROW + 8;

  const grid = Array.from({ length: high - low + 1 }, (_, index) => 2 ** (low + index)).map(
    (ratio) => `<path class="${ratio === 1 ? "equal" : "grid"}" d="M${x(ratio)} ${TOP - 4}V${height - 8}"/>
<text class="quiet" x="${x(ratio)}" y="${TOP - 14}" text-anchor="middle">${ratio < 1 ? `1/${1 / ratio}` : `${ratio}x`}</text>`,
  );
  const bars = results.map((result, index) => {
    const y = TOP + (index + 0.5) * ROW;
    const [equal, end, target] = [x(1), x(advantage(result)), x(Number(neededAdvantage(result.target)))];
    return `<text x="${LABELS - 12}" y="${y}" text-anchor="end">${escape(result.work)} <tspan class="quiet">vs ${escape(result.against?.name)}</tspan></text>
<rect class="${isMet(result) ? "met" : "missed"}" x="${Math.min(equal, end)}" y="${y - 7}" width="${Math.abs(end - equal)}" height="14"/>
<path class="target" d="M${target} ${y - 10}v20"/>
<text x="${Math.max(equal, end, target) + 6}" y="${y}">${advantage(result).toFixed(advantage(result) < 10 ? 2 : 1)}x</text>`;
  });
  const title = "How many times as good as the peer easy_ping is. A tick marks each target; orange missed it.";
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${title}">
<style>${STYLE}</style>
<rect class="page" width="100%" height="100%"/>
<text x="${WIDTH / 2}" y="16" text-anchor="middle">${title}</text>
${[...grid, ...bars].join("\n")}
</svg>
`;
}
