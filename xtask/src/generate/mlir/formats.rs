//! Turns a declarative assembly format into the terms of the table.

use super::term;
use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use std::collections::VecDeque;
use std::sync::LazyLock;

/// `parameters` are those of an attribute or a type, which `params` stands for.
pub fn translate(format: &str, parameters: &[&str]) -> Result<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"`[^`]*`|\$?[\w-]+|\S").expect("a valid pattern"));
    let tokens = TOKEN.find_iter(format).map(|token| token.as_str()).collect();
    let mut reader = Reader { tokens, parameters: parameters.iter().map(|name| format!("${name}")).collect() };
    let elements = reader.sequence()?;
    ensure!(reader.tokens.is_empty(), "left over in the format: {:?}", reader.tokens);
    Ok(elements.join(" "))
}

struct Reader<'a> {
    tokens: VecDeque<&'a str>,
    parameters: Vec<String>,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.tokens.front() == Some(&token) && self.tokens.pop_front().is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        ensure!(self.eat(token), "expected {token} before {:?}", self.tokens);
        Ok(())
    }

    fn next(&mut self) -> Result<&'a str> {
        self.tokens.pop_front().context("the format ends early")
    }

    /// Commas, which part a directive's arguments, are skipped.
    fn sequence(&mut self) -> Result<Vec<String>> {
        let mut elements = Vec::new();
        while self.tokens.front().is_some_and(|token| ![")", "|"].contains(token)) {
            let element = self.element()?;
            elements.push(if self.eat("^") { format!("anchor({element})") } else { element });
            self.eat(",");
        }
        Ok(elements)
    }

    fn bracketed(&mut self) -> Result<Vec<String>> {
        self.expect("(")?;
        let elements = self.sequence()?;
        self.expect(")")?;
        Ok(elements)
    }

    fn element(&mut self) -> Result<String> {
        if self.tokens.front() == Some(&"(") {
            let mut then = self.bracketed()?;
            if self.eat(":") {
                then.push(term("else", &self.bracketed()?));
            }
            self.expect("?")?;
            return Ok(term("maybe", &then));
        }
        Ok(match self.next()? {
            "``" => "glue".into(),
            "` `" => "space".into(),
            r"`\n`" => "newline".into(),
            "attr-dict" => "dictionary".into(),
            "attr-dict-with-keyword" => "keyword-dictionary".into(),
            "prop-dict" => "properties".into(),
            "params" => self.parameters.join(" ',' "),
            "type" => term("type", &self.bracketed()?),
            "functional-type" => term("functional", &self.bracketed()?),
            "ref" => self.bracketed()?.concat(),
            "qualified" => match self.bracketed()?.concat() {
                attribute if attribute.starts_with('$') => format!("qualified({attribute})"),
                ty => ty,
            },
            "struct" => term("pairs", &self.bracketed()?).replace(" ','", ""),
            "custom" => {
                self.expect("<")?;
                let name = self.next()?.to_owned();
                self.expect(">")?;
                term("custom", &[vec![name], self.bracketed()?].concat())
            }
            "oilist" => {
                let mut clauses = Vec::new();
                while self.eat(if clauses.is_empty() { "(" } else { "|" }) {
                    clauses.push(term("clause", &self.sequence()?));
                }
                self.expect(")")?;
                term("clauses", &clauses)
            }
            word @ ("operands" | "results") => word.into(),
            variable if variable.starts_with('$') => variable.into(),
            literal if literal.starts_with('`') => literal.replace('`', "'"),
            other => bail!("unknown format element {other}"),
        })
    }
}
