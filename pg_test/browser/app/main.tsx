// The page under test. Tests call `signIn`, and then read `client` and `heard`.

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { type ClientOptions, createClient } from "../../../client/src/index.ts";
import { Bell, type BellProps } from "../../../client/src/react/index.ts";
import "../../../client/styles.css";

const root = createRoot(document.querySelector("#root")!);
const heard: string[] = [];

function signIn(user: string, options?: Partial<ClientOptions>, props?: Partial<BellProps>) {
  const token = async () => (await fetch(`/token/${user}`)).text();
  const client = createClient({ url: "/notify", user, token, ...options });
  for (const event of ["notification", "signal"] as const)
    client.on(event, (item) => heard.push(`${event} ${item.title}`));
  Object.assign(window, { client });
  root.render(
    <StrictMode>
      <Bell client={client} {...props} />
    </StrictMode>,
  );
}

Object.assign(window, { signIn, heard });
