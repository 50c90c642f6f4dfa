//! Tells a whole CUDA program from a text of kernels, before Clang has seen it.

/// Whether a line has the name `main` before a parenthesis, outside a `//` comment.
pub fn has_main(text: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices("main").any(|(at, name)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_in_comment = || before.rsplit('\n').next().is_some_and(|line| line.contains("//"));
        !before.ends_with(is_in_name) && after.trim_start().starts_with('(') && !is_in_comment()
    })
}

#[cfg(test)]
mod tests {
    use super::has_main;

    #[test]
    fn only_the_function_counts() {
        assert!(["int main() {}", "// a\nint\nmain\n(void)"].into_iter().all(has_main));
        assert!(!["int domain(int);", "int main_part();", "// no main() here", "int main;"].into_iter().any(has_main));
    }
}
