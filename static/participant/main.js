// Resume this device's run, or welcome a newcomer. Only the button creates anything.

import { keepToken, link, recall, remember, token } from "./device.js";
import { lock, write } from "../dom.js";
import { showFrame } from "./frame.js";
import { confirmed, installMenu } from "./menu.js";
import { sendLeftovers } from "./outbox.js";
import { halt, startRun } from "./run.js";
import { Refusal, request } from "./server.js";
import { say, settings } from "./settings.js";
import { openStage } from "./stage.js";

function obstacle() {
  if (settings.state !== "open") return settings.state === "draft" ? "not_open" : settings.state;
  if (settings.id_parameter && !link.recruiterId) return "missing_id";
  return settings.by_invitation && !link.invitation ? "not_invited" : null;
}

function welcome() {
  const page = openStage("welcome");
  const [begin, code] = [page.part("begin"), page.part("code")];
  write(page.part("title"), settings.title);
  write(page.part("duration"), say(settings.in_sittings ? "welcome.sittings" : "welcome.duration", settings));
  page.part("booth").hidden = !settings.booth;
  page.part("returning").hidden = settings.booth;
  if (settings.booth) page.focus(code);
  let isEnrolling = false;
  page.on(page.part("form"), "submit", async () => {
    // Another tab may have begun meanwhile. In a booth that was someone else, and anywhere else it is the same person.
    const isTaken = settings.booth && token();
    if (isEnrolling || (isTaken && !(await confirmed("booth.next", "booth.confirm")))) return;
    lock(begin, (isEnrolling = true));
    try {
      if (isTaken) await sendLeftovers();
      if (isTaken || !token()) await enrol(settings.booth ? code.value.trim() : undefined);
      startRun();
    } catch (error) {
      if (!["missing_code", "code_used"].includes(error.code)) return halt(error);
      write(page.part("error"), say(`halt.${error.code}`));
      code.setAttribute("aria-invalid", true);
      code.select();
      lock(begin, (isEnrolling = false));
    }
  });
}

async function enrol(code) {
  // Kept until the reply is in, so that a retry or a reload gets the same run and not a second one.
  const random = () => [...crypto.getRandomValues(new Uint32Array(5))].map((each) => each.toString(36)).join("-");
  const key = recall("enrolment") ?? random();
  remember("enrolment", key);
  const newcomer = { params: link.query, invitation: link.invitation, code, enrolment_key: `${key} ${code ?? ""}` };
  const run = await request("POST", `studies/${settings.slug}/participants`, newcomer);
  keepToken(run.token, run.preview);
  remember("enrolment", null);
}

addEventListener("hashchange", () => /^#(token|invitation)=/.test(location.hash) && location.reload());
installMenu();
showFrame();
if (token()) startRun();
else if (obstacle()) halt(new Refusal({ code: obstacle() }));
else welcome();
