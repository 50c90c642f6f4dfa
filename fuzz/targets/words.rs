//! Mutates whole words and lines, since few changes of single bytes get past a parser.

use fastrand::Rng;

const NUMBERS: &str = "0 1 2 3 7 31 32 33 64 128 1024 1025 65536 2147483648 4294967295 9223372036854775807";
/// Of LLVM IR and of MLIR.
const TYPES: &str = "i1|i7|i8|i16|i32|i64|i128|i200|half|bfloat|float|double|fp128|ptr|ptr addrspace(3)|<2 x i32>|<3 x i1>|\
    <4 x half>|<vscale x 2 x i8>|[0 x i8]|[2 x i32]|{}|{ i8, ptr }|index|f16|bf16|f32|f64|si32|vector<2xi32>|vector<4xf32>";

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let text = str::from_utf8(&bytes[..size]).ok();
    match text.and_then(|text| mutated(text, &mut Rng::with_seed(seed.into()))).filter(|new| new.len() <= max_size) {
        Some(new) => {
            bytes[..new.len()].copy_from_slice(new.as_bytes());
            new.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, max_size),
    }
});

/// Nothing leaves the choice to libFuzzer.
fn mutated(text: &str, rng: &mut Rng) -> Option<String> {
    match rng.u8(..8) {
        0 => None,
        1 | 2 => with_line_moved(text, rng),
        _ => with_word_replaced(text, rng),
    }
}

fn with_line_moved(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    let (from, to) = (rng.choice(0..lines.len())?, rng.choice(0..lines.len())?);
    match rng.u8(..3) {
        0 => _ = lines.remove(from),
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    Some(lines.join("\n"))
}

/// By a word of its own kind, in one place or, so that the types still agree, in all.
fn with_word_replaced(text: &str, rng: &mut Rng) -> Option<String> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@^._".contains(byte) || !byte.is_ascii();
    let pieces = text.as_bytes().chunk_by(|a, b| is_in_word(a) && is_in_word(b));
    let mut pieces: Vec<&str> = pieces.map(|piece| str::from_utf8(piece).ok()).collect::<Option<_>>()?;
    let words: Vec<usize> = (0..pieces.len()).filter(|&at| is_in_word(&pieces[at].as_bytes()[0])).collect();
    let at = *rng.choice(&words)?;
    let (old, types) = (pieces[at], TYPES.split('|').collect::<Vec<_>>());
    let sigil = |word: &str| word.chars().next().filter(char::is_ascii_punctuation);
    let candidates = match old {
        _ if old.bytes().all(|byte| byte.is_ascii_digit()) => NUMBERS.split(' ').collect(),
        _ if types.contains(&old) => types,
        _ => words.iter().map(|&word| pieces[word]).filter(|word| sigil(word) == sigil(old)).collect(),
    };
    let new = rng.choice(candidates)?;
    match rng.bool() {
        true => pieces[at] = new,
        false => pieces.iter_mut().filter(|piece| **piece == old).for_each(|piece| *piece = new),
    }
    Some(pieces.concat())
}
