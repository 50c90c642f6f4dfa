//! `run-on-gpu FILE.ptx THREADS OUTPUT_WORDS INPUT_WORD...` runs one block of `k(out, in)`, and prints the words of
//! `out`. With no arguments it prints the number of the GPU's chip. It needs NVIDIA's driver, and no toolkit.

use anyhow::{Context, Result, bail, ensure};
use libloading::Library;
use std::ffi::{CString, c_char, c_void};
use std::ptr::null_mut;
use std::{env, fs};

type Handle = *mut c_void;

/// The attributes that hold the two parts of a chip's number.
const CAPABILITY: [i32; 2] = [75, 76];

/// Calls a function of the driver that has these types of parameters, and checks its status.
macro_rules! cuda {
    ($driver:expr, $name:ident($($value:expr => $ty:ty),*)) => {{
        let name = stringify!($name);
        // SAFETY: each use spells the signature that `cuda.h` gives, and passes pointers that outlive the call.
        let status = unsafe { $driver.get::<unsafe extern "C" fn($($ty),*) -> i32>(name.as_bytes())?($($value),*) };
        ensure!(status == 0, "{name} failed with status {status}");
    }};
}

fn main() -> Result<()> {
    // SAFETY: loading the driver has no conditions.
    let driver = unsafe { Library::new("libcuda.so.1") }.context("NVIDIA's driver is not installed")?;
    let (mut device, mut context) = (0, null_mut());
    cuda!(driver, cuInit(0 => u32));
    cuda!(driver, cuDeviceGet(&raw mut device => *mut i32, 0 => i32));

    let arguments: Vec<String> = env::args().skip(1).collect();
    let Some((file, numbers)) = arguments.split_first() else {
        for attribute in CAPABILITY {
            let mut part = 0;
            cuda!(driver, cuDeviceGetAttribute(&raw mut part => *mut i32, attribute => i32, device => i32));
            print!("{part}");
        }
        return Ok(());
    };
    let numbers: Vec<u64> = numbers.iter().map(|number| number.parse()).collect::<Result<_, _>>()?;
    let [threads, output_words, input @ ..] = &numbers[..] else { bail!("the sizes are missing") };
    let (ptx, mut module, mut kernel) = (CString::new(fs::read(file)?)?, null_mut(), null_mut());
    cuda!(driver, cuDevicePrimaryCtxRetain(&raw mut context => *mut Handle, device => i32));
    cuda!(driver, cuCtxSetCurrent(context => Handle));
    cuda!(driver, cuModuleLoadData(&raw mut module => *mut Handle, ptx.as_ptr() => *const c_char));
    cuda!(driver, cuModuleGetFunction(&raw mut kernel => *mut Handle, module => Handle, c"k".as_ptr() => *const c_char));

    let mut output = vec![0u64; usize::try_from(*output_words)?];
    let mut buffers = [upload(&driver, &output)?, upload(&driver, input)?];
    let (mut parameters, threads) = (buffers.each_mut().map(|buffer| buffer as *mut u64), u32::try_from(*threads)?);
    cuda!(driver, cuLaunchKernel(
        kernel => Handle, 1 => u32, 1 => u32, 1 => u32, threads => u32, 1 => u32, 1 => u32, 0 => u32,
        null_mut() => Handle, parameters.as_mut_ptr() => *mut *mut u64, null_mut() => *mut Handle
    ));
    cuda!(driver, cuMemcpyDtoH_v2(output.as_mut_ptr() => *mut u64, buffers[0] => u64, 8 * output.len() => usize));
    output.iter().for_each(|word| println!("{word}"));
    Ok(())
}

fn upload(driver: &Library, words: &[u64]) -> Result<u64> {
    let mut address = 0;
    cuda!(driver, cuMemAlloc_v2(&raw mut address => *mut u64, size_of_val(words) => usize));
    cuda!(driver, cuMemcpyHtoD_v2(address => u64, words.as_ptr() => *const u64, size_of_val(words) => usize));
    Ok(address)
}
