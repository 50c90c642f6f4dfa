// What the app imports. The Rust side of these classes is web/src/app/glue.rs.

export { ComparisonView } from "./comparison";
export { Editor } from "./editor";
export { highlightBlocks } from "./languages";
export { fetchLesson } from "./lesson";
export { ListingView } from "./listing";
export { startWorker } from "./worker";
