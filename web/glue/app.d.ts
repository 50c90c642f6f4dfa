/** The module that wasm-bindgen writes for the app. Loading it runs the app's `main`. */
export default function init(): Promise<unknown>;
