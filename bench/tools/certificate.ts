import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { HOST, run, temporaryDirectory } from "../../pg_test/harness/index.ts";

/** A self-signed certificate for the loopback address. `file` is for a client to trust. */
export async function makeCertificate() {
  const directory = temporaryDirectory();
  const [file, key] = [join(directory, "cert.pem"), join(directory, "key.pem")];
  const kind = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=sink";
  const extensions = `-addext subjectAltName=IP:${HOST} -addext basicConstraints=CA:false`;
  await run("openssl", [...`${kind} ${extensions}`.split(" "), "-out", file, "-keyout", key]);
  chmodSync(file, 0o644);
  return { file, cert: readFileSync(file, "utf8"), key: readFileSync(key, "utf8") };
}

export type Certificate = Awaited<ReturnType<typeof makeCertificate>>;
