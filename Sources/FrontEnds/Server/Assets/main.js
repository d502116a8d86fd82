// Each module sets itself up on the pages that have its parts.

import "./marks.js";
import "./lists.js";
import "./search.js";
import "./thread.js";
import "./reading.js";
import "./keys.js";
import "./keep.js";
import "./kept.js";
import "./fetching.js";
import "./article.js";
