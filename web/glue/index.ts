// What the app imports. The Rust side of these classes is web/src/app/glue.rs.

export { Editor } from "./editor";
export { ListingView } from "./listing";
