//! What survives a reload. The stored form is described in docs/playground.md.
//!
//! These types are the format, so they do not borrow the core's: a field may be added with a default,
//! and any other change needs a new [`VERSION`] and a way to read the old one.

use serde::{Deserialize, Serialize};
use std::rc::Rc;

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
    #[serde(default)]
    pub hide_diff: bool,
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
    /// As typed. If absent, the text's own comment decides; empty text means none.
    pub block: Option<String>,
    pub grid: Option<String>,
    /// The kernel that the launch is for.
    pub kernel: Option<String>,
    /// If absent, the code is folded once something is typed, or if the text's own comment says so.
    pub fold: Option<bool>,
    pub stage: ListedStage,
    pub side: Side,
}

/// The stage in the output pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ListedStage {
    Input,
    Replaced,
    #[default]
    Last,
}

/// Whether the graph is of the input or of the last stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Before,
    #[default]
    After,
}

/// A change to how a document is specialized or shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Value(Value),
    Block(String),
    Grid(String),
    Kernel(Option<String>),
    Fold(bool),
    Stage(ListedStage),
    Side(Side),
    /// Leaves the specialization to the text's own comment again.
    Reset,
}

/// What was typed into a parameter's field. Empty text means no value, whatever the text's own comment says.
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
        Self { columns: 54, left: 70, right: 55 }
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
    pub fn set(&mut self, setting: Setting) {
        // The input would not show what these do.
        if matches!(setting, Setting::Value(_) | Setting::Block(_) | Setting::Grid(_))
            && self.stage == ListedStage::Input
        {
            self.stage = ListedStage::Last;
        }
        match setting {
            Setting::Value(new) => {
                self.function = Some(new.function.clone());
                match self.values.iter_mut().find(|old| (&old.function, old.position) == (&new.function, new.position))
                {
                    Some(old) => *old = new,
                    None => self.values.push(new),
                }
            }
            Setting::Block(sizes) => self.block = Some(sizes),
            Setting::Grid(sizes) => self.grid = Some(sizes),
            Setting::Kernel(name) => self.kernel = name,
            Setting::Fold(fold) => (self.fold, self.stage) = (Some(fold), ListedStage::Last),
            Setting::Stage(stage) => self.stage = stage,
            Setting::Side(side) => self.side = side,
            Setting::Reset => {
                self.values.clear();
                (self.block, self.grid, self.kernel, self.fold) = (None, None, None, None);
            }
        }
    }

    /// Whether [`Setting::Reset`] would change anything.
    pub fn overrides_text(&self) -> bool {
        !self.values.is_empty()
            || self.block.is_some()
            || self.grid.is_some()
            || self.kernel.is_some()
            || self.fold.is_some()
    }
}
