//! One record of a TableGen dump.

use anyhow::{Context, Result};
use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Record<'a> {
    all: &'a Value,
    fields: &'a Value,
}

/// An entry of a list such as `(ins I32:$a, "unsigned":$b)`.
pub struct Argument<'a> {
    /// One is made up if it has none.
    pub name: String,
    pub record: Option<Record<'a>>,
    pub text: &'a str,
}

impl<'a> Record<'a> {
    pub fn all_of(all: &'a Value, class: &str) -> impl Iterator<Item = Self> + use<'a> {
        let names = all["!instanceof"][class].as_array().into_iter().flatten();
        names.filter_map(Value::as_str).map(move |name| Self { all, fields: &all[name] })
    }

    /// The records of a class in the same dump.
    pub fn others(self, class: &str) -> impl Iterator<Item = Self> + use<'a> {
        Self::all_of(self.all, class)
    }

    fn referred(self, reference: &Value) -> Option<Self> {
        Some(Self { fields: self.all.get(reference["def"].as_str()?)?, ..self })
    }

    pub fn name(self) -> &'a str {
        self.text("!name")
    }

    /// By a class, or by its own name.
    pub fn is(self, class: &str) -> bool {
        self.name() == class || self.strings("!superclasses").any(|name| name == class)
    }

    pub fn text(self, field: &str) -> &'a str {
        self.fields[field].as_str().unwrap_or_default()
    }

    pub fn number(self, field: &str) -> i64 {
        self.fields[field].as_i64().unwrap_or_default()
    }

    pub fn strings(self, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.fields[field].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn get(self, field: &str) -> Result<Self> {
        self.referred(&self.fields[field]).with_context(|| format!("{} has no {field}", self.name()))
    }

    pub fn list(self, field: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.fields[field].as_array().into_iter().flatten().filter_map(move |item| self.referred(item))
    }

    pub fn dag(self, field: &str) -> Vec<Argument<'a>> {
        let argument = |(index, pair): (usize, &'a Value)| {
            let record = self.referred(&pair[0]);
            Argument {
                name: pair[1].as_str().map_or_else(|| format!("{field}{index}"), str::to_owned),
                record: record.map(|record| record.get("constraint").unwrap_or(record)),
                text: pair[0].as_str().unwrap_or_default(),
            }
        };
        self.fields[field]["args"].as_array().into_iter().flatten().enumerate().map(argument).collect()
    }

    pub fn dialect(self) -> &'a str {
        self.get("opDialect").or_else(|_| self.get("dialect")).map_or("", |dialect| dialect.text("name"))
    }

    /// Of an op, an attribute or a type.
    pub fn full_name(self) -> String {
        format!("{}.{}{}", self.dialect(), self.text("opName"), self.text("mnemonic"))
    }
}

/// C++ without spaces, brackets or namespaces, so that it can be told by its letters.
pub fn bare(cpp: &str) -> String {
    let without_namespaces = ["mlir::", "llvm::", "LLVM::", "std::"]
        .iter()
        .fold(cpp.to_owned(), |text, each| text.replace(&format!("::{each}"), "").replace(each, ""));
    without_namespaces.chars().filter(|letter| !letter.is_whitespace() && !"()".contains(*letter)).collect()
}

pub fn last_segment(path: &str) -> &str {
    path.trim().rsplit("::").next().unwrap_or_default()
}
