//! The PTX instructions that inline assembly is checked for.

use super::Probe;

const REGISTERS: [(&str, &str); 8] =
    [("p", "pred"), ("c", "b8"), ("h", "b16"), ("r", "b32"), ("d", "b64"), ("q", "b128"), ("f", "f32"), ("g", "f64")];

pub fn probes() -> Vec<Probe> {
    let lines = include_str!("instructions.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).map(|(pattern, sample)| probe(pattern, sample.trim())).collect()
}

fn probe(pattern: &str, sample: &str) -> Probe {
    // A register's type can itself need a chip, so only those in use are declared.
    let is_used = |register| sample.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == register);
    let used = REGISTERS.into_iter().filter(|&(register, _)| is_used(register));
    let declarations: Vec<_> = used.map(|(register, ty)| format!(".reg .{ty} {register};")).collect();
    let body = format!(r#"call void asm sideeffect "{{ {} {sample}; }}", ""()"#, declarations.join(" "));
    Probe { key: pattern.to_owned(), immediate: None, parameters: String::new(), body }
}
