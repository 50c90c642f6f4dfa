// What the app imports. The Rust side of these classes is web/src/app/glue.rs.

export { Editor } from "./editor";
export { highlightBlocks } from "./languages";
export { ListingView } from "./listing";
export { startWorker } from "./worker";
