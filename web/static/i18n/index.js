// Every string of the page. An area's file exports {en, zh} by default.

import application from "./application.js";
import ask from "./ask.js";
import catchUp from "./catch-up.js";
import change from "./change.js";
import errors from "./errors.js";
import files from "./files.js";
import map from "./map.js";
import memory from "./memory.js";
import models from "./models.js";
import projects from "./projects.js";
import review from "./review.js";
import shell from "./shell.js";
import timeline from "./timeline.js";

const AREAS = [application, ask, catchUp, change, errors, files, map, memory, models, projects, review, shell, timeline];

/** Maps a language to its strings by key. */
export const I18N = {
  en: Object.assign({}, ...AREAS.map((area) => area.en)),
  zh: Object.assign({}, ...AREAS.map((area) => area.zh)),
};
