//! Tells a whole CUDA program from a text of kernels, before Clang has seen it.

/// Whether the name `main` stands before a parenthesis, outside comments and strings.
pub fn has_main(text: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let after = |rest: &'_ str, end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
    let mut rest = if text.contains("main") { text } else { "" };
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => after(rest, "\n"),
            '/' if rest.starts_with("/*") => after(rest, "*/"),
            // A line's end closes it too, so a stray quote hides little.
            '"' => rest[1..].find(['"', '\n']).map_or(rest.len(), |at| at + 2),
            _ if is_in_name(first) => rest.find(|it| !is_in_name(it)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        if token == "main" && rest.trim_start().starts_with('(') {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::has_main;

    #[test]
    fn only_the_function_counts() {
        for text in ["int main() {}", "// a\nint\nmain\n(void)", "char c = '\"';\n/* é */ int main()"] {
            assert!(has_main(text), "{text}");
        }
        for text in ["int domain(int);", "// main()", "/*\n main() */", "puts(\"main()\");", "int main;"] {
            assert!(!has_main(text), "{text}");
        }
    }
}
