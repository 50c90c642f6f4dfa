// What wasm-bindgen writes for web/src/workers/checker.rs.

/** Without a module, it downloads its own. */
export default function init(options: { module_or_path: WebAssembly.Module | undefined }): Promise<unknown>;
