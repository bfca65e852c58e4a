// Every string of the page. An area's file exports {en, zh} by default, and its keys start with the area's name.

import application from "./application.js";
import ask from "./ask.js";
import brief from "./brief.js";
import catchUp from "./catch-up.js";
import change from "./change.js";
import common from "./common.js";
import context from "./context.js";
import errors from "./errors.js";
import files from "./files.js";
import inbox from "./inbox.js";
import map from "./map.js";
import memory from "./memory.js";
import models from "./models.js";
import parts from "./parts.js";
import projects from "./projects.js";
import reach from "./reach.js";
import remarks from "./remarks.js";
import review from "./review.js";
import shell from "./shell.js";
import system from "./system.js";
import timeline from "./timeline.js";
import transcript from "./transcript.js";
import usage from "./usage.js";

const AREAS = [
  application,
  ask,
  brief,
  catchUp,
  change,
  common,
  context,
  errors,
  files,
  inbox,
  map,
  memory,
  models,
  parts,
  projects,
  reach,
  remarks,
  review,
  shell,
  system,
  timeline,
  transcript,
  usage,
];

/** Maps a language to its strings by key. */
export const I18N = {
  en: Object.assign({}, ...AREAS.map((area) => area.en)),
  zh: Object.assign({}, ...AREAS.map((area) => area.zh)),
};
