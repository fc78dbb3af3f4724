import { handleNotificationClick, handlePush } from "../../../client/src/sw/index.ts";

addEventListener("push", handlePush);
addEventListener("notificationclick", handleNotificationClick);
