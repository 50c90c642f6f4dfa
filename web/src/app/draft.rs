//! What survives a reload. The stored form is described in docs/playground.md.
//!
//! These types are the format, so they do not borrow the core's: a field may be added with a default,
//! and any other change needs a new [`VERSION`] and a way to read the old one.

use serde::{Deserialize, Serialize};
use std::rc::Rc;
use warplens_core::Options;
use warplens_core::report::FunctionOutline;
use warplens_core::request::Specialization;

const VERSION: u32 = 1;
const EARLIER_LIMIT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub document: Document,
    /// The user's own documents that an example or a file replaced, newest first.
    #[serde(default)]
    pub earlier: Vec<Rc<Document>>,
    #[serde(default)]
    pub theme: Theme,
    #[serde(default)]
    pub splits: Splits,
}

/// A text, and the choices that belong to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    pub name: String,
    pub text: Rc<str>,
    /// An example as it came, which is no loss to replace.
    pub pristine: bool,
    /// If absent, the text's own comment decides.
    pub chip: Option<String>,
    pub ptx: Option<String>,
    /// The function in the graph.
    pub function: Option<String>,
    pub values: Vec<Value>,
}

/// What was typed into a parameter's field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub function: String,
    pub position: usize,
    pub value: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

/// The share, in percent, of the first pane of each pair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Splits {
    pub columns: u8,
    pub left: u8,
    pub right: u8,
}

impl Default for Splits {
    fn default() -> Self {
        Self { columns: 54, left: 70, right: 62 }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    draft: T,
}

impl Draft {
    pub fn to_stored(&self) -> String {
        crate::glue::json(&Versioned { version: VERSION, draft: self })
    }

    /// Gives nothing for a draft that is damaged, or from a later release.
    pub fn from_stored(stored: &str) -> Option<Self> {
        let Versioned { version, draft } = serde_json::from_str(stored).ok()?;
        (version == VERSION).then_some(draft)
    }

    /// Makes `document` the current one, and returns the one before if that was the user's own work.
    pub fn open(&mut self, document: Document) -> Option<Rc<Document>> {
        self.earlier.retain(|earlier| earlier.text != document.text);
        let replaced = Rc::new(std::mem::replace(&mut self.document, document));
        if replaced.pristine || replaced.text.trim().is_empty() {
            return None;
        }
        self.earlier.retain(|earlier| earlier.text != replaced.text);
        self.earlier.insert(0, replaced.clone());
        self.earlier.truncate(EARLIER_LIMIT);
        Some(replaced)
    }
}

impl Document {
    pub fn set_value(&mut self, new: Value) {
        self.values.retain(|old| (&old.function, old.position) != (&new.function, new.position));
        if !new.value.is_empty() {
            self.values.push(new);
        }
    }

    /// A value for a parameter that the text no longer has lies dormant, in case an undo brings that back.
    /// One that overrides an entry of `in_force` names its parameter as that does, by name or by position.
    pub fn options(&self, functions: &[FunctionOutline], in_force: &[Specialization]) -> Options {
        let specialize = self.values.iter().filter(|typed| !typed.value.trim().is_empty()).filter_map(|typed| {
            let function = functions.iter().find(|function| function.name == typed.function)?;
            function.parameters.get(typed.position)?;
            let given = in_force.iter().find(|given| is_about(given, function, typed.position));
            Some(Specialization {
                function: typed.function.clone(),
                parameter: given.map_or_else(|| typed.position.to_string(), |given| given.parameter.clone()),
                value: typed.value.trim().into(),
            })
        });
        Options {
            chip: self.chip.clone(),
            ptx: self.ptx.clone(),
            specialize: specialize.collect(),
            ..Options::default()
        }
    }
}

pub fn is_about(given: &Specialization, function: &FunctionOutline, position: usize) -> bool {
    let name = given.parameter.trim_start_matches('%');
    let has_name = || function.parameters.get(position).is_some_and(|parameter| parameter.name == name);
    given.function.trim_start_matches('@') == function.name
        && given.parameter.parse().map_or_else(|_| has_name(), |at: usize| at == position)
}
