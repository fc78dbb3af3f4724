import http from "node:http";

export interface WorkerOptions {
  database: string;
  sink: string;
  concurrency: number;
}

/** A peer's whole task: one POST on a kept connection, with no rendering, signing or log. */
export function poster({ sink, concurrency }: WorkerOptions): (payload: unknown) => Promise<void> {
  const { hostname: host, port } = new URL(sink);
  const agent = new http.Agent({ keepAlive: true, maxSockets: concurrency, maxFreeSockets: concurrency });
  return (payload) =>
    new Promise((resolve, reject) => {
      const body = JSON.stringify(payload);
      const headers = { "content-type": "application/json", "content-length": Buffer.byteLength(body) };
      const request = http.request({ host, port, agent, method: "POST", headers }, (response) => {
        if (response.statusCode !== 204) reject(new Error(`the sink answered ${response.statusCode}`));
        response.on("end", resolve).resume();
      });
      request.on("error", reject).end(body);
    });
}
