//! std brings a panic handler of its own, so this one is a duplicate (E0152) as soon as the core links std.
//!
//! It has to be checked alone: with `--workspace`, other crates turn on the `std` features of shared dependencies.

#![no_std]
#![cfg(target_arch = "wasm32")]

pub use warplens_core::analyze;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
