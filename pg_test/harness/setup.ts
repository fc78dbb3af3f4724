import { afterAll, beforeEach } from "vitest";
import { cleanUp, openScope } from "./cleanup.ts";

beforeEach(() => openScope());
afterAll(() => cleanUp());
