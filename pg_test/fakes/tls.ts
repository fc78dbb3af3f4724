import { readFileSync } from "node:fs";
import { join } from "node:path";
import { HOST, run, temporaryDirectory } from "../harness/index.ts";

export interface Certificate {
  key: Buffer;
  cert: Buffer;
  /** A server that has this as SSL_CERT_FILE trusts it. */
  file: string;
}

/** A self-signed certificate for the loopback address. */
export async function makeCertificate(): Promise<Certificate> {
  const directory = temporaryDirectory();
  const [keyFile, file] = [join(directory, "key.pem"), join(directory, "cert.pem")];
  await run("openssl", [
    ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=fake"],
    ...["-addext", `subjectAltName=IP:${HOST}`, "-addext", "basicConstraints=critical,CA:FALSE"],
    ...["-keyout", keyFile, "-out", file],
  ]);
  return { key: readFileSync(keyFile), cert: readFileSync(file), file };
}
