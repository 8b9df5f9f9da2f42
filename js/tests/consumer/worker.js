import { result } from "./imports.js";

result.then(postMessage, reportError);
