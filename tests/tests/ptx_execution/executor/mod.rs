//! A small PTX executor that shares no code with the core. It is trusted because it gives the same results for llc's PTX.
//!
//! It runs one block of `k(out, in)`. Barriers and warp operations are for all threads at once.

mod floats;
mod integers;
mod memory;
mod parse;
mod thread;

use memory::{Memory, window};
use parse::{Variable, number, parse};
use thread::{Shared, Thread};

/// Gives the words of `out`.
pub fn execute(ptx: &str, threads: u64, input: &[u64], output_words: usize) -> Result<Vec<u64>, String> {
    let program = parse(ptx);
    let addresses = program.functions.iter().zip(0..).map(|((name, _), index)| (name.as_str(), index)).collect();
    let mut shared = Shared { program: &program, memory: Memory::default(), addresses, threads };
    for variable in &program.variables {
        let address = allocate(&mut shared, variable)?;
        shared.addresses.insert(&variable.name, address);
    }
    let mut buffer = |words: &[u64]| {
        let (name, space, initial) = (String::new(), "global".into(), words.iter().map(u64::to_string).collect());
        allocate(&mut shared, &Variable { name, space, bytes: 8 * words.len(), align: 256, element_bytes: 8, initial })
    };
    let buffers = [buffer(&vec![0; output_words])?, buffer(input)?];
    let (_, kernel) = program.functions.iter().find(|(name, _)| name == "k").ok_or("there is no kernel")?;

    let mut threads: Vec<_> = (0..threads).map(Thread::new).collect();
    for round in 0.. {
        for thread in &mut threads {
            std::mem::swap(shared.memory.of("local"), &mut thread.local);
            if round == 0 {
                thread.enter(&mut shared, kernel, &buffers.map(|address| address.to_le_bytes().into()), None)?;
            }
            thread.run(&mut shared)?;
            std::mem::swap(shared.memory.of("local"), &mut thread.local);
        }
        if threads.iter().all(|thread| thread.frames.is_empty()) {
            break;
        }
        threads.chunks_mut(32).try_for_each(|warp| meet(&shared, warp))?;
    }
    (buffers[0]..).step_by(8).take(output_words).map(|address| shared.memory.read(address, 8)).collect()
}

/// Each function with the size and the alignment of its result and of each parameter.
pub fn signatures(ptx: &str) -> Vec<(String, Vec<(usize, usize)>)> {
    let slots =
        |it: &parse::Function| it.results.iter().chain(&it.parameters).map(|slot| (slot.bytes, slot.align)).collect();
    parse(ptx).functions.iter().map(|(name, function)| (name.clone(), slots(function))).collect()
}

fn allocate(shared: &mut Shared, variable: &Variable) -> Result<u64, String> {
    let address = shared.memory.allocate(variable);
    for (value, place) in
        variable.initial.iter().zip((window(&variable.space) + address..).step_by(variable.element_bytes))
    {
        let value = initial_value(shared, value);
        shared.memory.write(place, variable.element_bytes, value)?;
    }
    Ok(address)
}

fn initial_value(shared: &Shared, text: &str) -> u64 {
    if let Some((mask, whole)) =
        text.strip_suffix(')').and_then(|it| it.split_once('(')).filter(|_| text.starts_with("0x"))
    {
        return initial_value(shared, whole) >> number(mask).unwrap().trailing_zeros();
    }
    let (base, offset) = text.split_once('+').unwrap_or((text, "0"));
    let start = match base.strip_prefix("generic(").and_then(|it| it.strip_suffix(')')) {
        Some(name) => {
            shared.addresses[name] + window(&shared.program.variables.iter().find(|it| it.name == name).unwrap().space)
        }
        None => number(base).unwrap_or_else(|| shared.addresses[base]),
    };
    start.wrapping_add(number(offset).unwrap())
}

/// Does what the threads of a warp wait at.
fn meet(shared: &Shared, warp: &mut [Thread]) -> Result<(), String> {
    let waits: Option<Vec<_>> = warp.iter_mut().map(|thread| thread.waits_at.take()).collect();
    let waits = waits.filter(|all| all.iter().all(|inst| inst.words == all[0].words)).ok_or("a warp does not meet")?;
    let operand = |lane: u64, index: usize| warp[lane as usize].get(shared, &waits[lane as usize].operands[index]);
    let words: Vec<&str> = waits[0].words.iter().map(String::as_str).collect();
    let result = |lane: u64| match words[..] {
        ["vote", "sync", "ballot", _] => Ok((0..32).map(|other| operand(other, 1) << other).sum()),
        ["shfl", "sync", "bfly", _] => Ok(operand(lane ^ operand(lane, 2), 1)),
        ["shfl", "sync", "down", _] => {
            Ok(operand(Some(lane + operand(lane, 2)).filter(|&it| it < 32).unwrap_or(lane), 1))
        }
        _ => Err(format!("`{}` is not known", waits[0].text)),
    };
    if !words[0].starts_with("bar") {
        let results: Vec<u64> = (0..32).map(result).collect::<Result<_, _>>()?;
        warp.iter_mut()
            .zip(&waits)
            .zip(results)
            .for_each(|((thread, inst), result)| thread.set(&inst.operands[0], result));
    }
    Ok(())
}
