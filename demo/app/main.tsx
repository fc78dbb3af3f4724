import "easy-ping/styles.css";
import "./demo.css";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import type { Person } from "../model.ts";
import { Actor } from "./Actor.tsx";
import { Mailbox } from "./Mailbox.tsx";
import { Screen } from "./Screen.tsx";

function Demo() {
  const [recipient, setRecipient] = useState<Person>("alice");
  return (
    <>
      <header>
        <h1>easy_ping</h1>
        <p>One Postgres transaction rings the bell and sends the email.</p>
      </header>
      <main>
        <Actor recipient={recipient} />
        <Screen person={recipient} onSwitch={setRecipient} />
        <Mailbox key={recipient} person={recipient} />
      </main>
    </>
  );
}

createRoot(document.querySelector("#root")!).render(
  <StrictMode>
    <Demo />
  </StrictMode>,
);
