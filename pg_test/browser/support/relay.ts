import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { defer, HOST } from "../../harness/index.ts";

/** Relays TCP to a local port. After `silence()` its present connections stay open and pass nothing, as when a firewall forgets them. */
export async function startRelay(port: number) {
  const sockets: Socket[] = [];
  const server = createServer((near) => {
    const far = connect(port, HOST);
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) sockets.push(socket.on("error", () => undefined));
  });
  await once(server.listen(0, HOST), "listening");
  defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { port: (server.address() as AddressInfo).port, silence: () => sockets.forEach((socket) => socket.unpipe()) };
}
