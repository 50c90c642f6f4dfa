//! What survives a reload. The stored form is described in docs/playground.md.
//!
//! These types are the format, so they do not borrow the core's: a field may be added with a default,
//! and any other change needs a new [`VERSION`] and a way to read the old one. A link holds a [`Document`] too.

use crate::{json, split_name};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use warplens_core::Options;
use warplens_core::request::{Language, Launch, Stage};

const VERSION: u32 = 1;
const EARLIER_LIMIT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub document: Document,
    /// The user's own documents that an example, a file or a link replaced, newest first.
    #[serde(default)]
    pub earlier: Vec<Rc<Document>>,
    #[serde(default)]
    pub theme: Theme,
    #[serde(default)]
    pub splits: Splits,
    #[serde(default)]
    pub hide_diff: bool,
    /// Everything is drawn larger, for a projector.
    #[serde(default)]
    pub presenting: bool,
}

/// A text, and the choices that belong to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    pub name: String,
    pub text: Rc<str>,
    /// An example or a link as it came, which is no loss to replace.
    pub pristine: bool,
    /// As in `--language`. If absent or unknown, the text decides.
    pub language: Option<String>,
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
    /// The runtime function for `acc.use_device`, as typed.
    pub acc_lookup: Option<String>,
    /// The stage in the output, as in `--to`. If absent or unknown, the text's own comment decides.
    #[serde(alias = "stage")]
    pub to: Option<String>,
    /// The second chip. If absent, the text's own comment decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<String>,
    /// If absent, a specialized text shows its after, and a lowered one its before.
    pub side: Option<Side>,
    #[serde(skip_serializing_if = "TypedLaunch::is_untouched")]
    pub run: TypedLaunch,
    /// Whether Run has the place of the output. If absent, it has where the text's own comment gives a launch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shows_run: Option<bool>,
}

/// What was typed into the fields of Run. What is absent or empty is left to the text's own comment, and then to the
/// simulator.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TypedLaunch {
    pub kernel: Option<String>,
    pub grid: Option<String>,
    pub block: Option<String>,
    /// By position.
    pub args: Vec<Option<String>>,
    pub shared_bytes: Option<String>,
    pub max_steps: Option<String>,
}

impl TypedLaunch {
    pub fn is_untouched(&self) -> bool {
        *self == Self::default()
    }

    pub fn launch(&self) -> Launch {
        let given =
            |typed: &Option<String>| typed.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(String::from);
        Launch {
            kernel: self.kernel.clone(),
            grid: given(&self.grid),
            block: given(&self.block),
            args: self.args.iter().map(|arg| given(arg).unwrap_or_default()).collect(),
            shared_bytes: given(&self.shared_bytes).and_then(|count| count.parse().ok()),
            max_steps: given(&self.max_steps).and_then(|count| count.parse().ok()),
        }
    }
}

/// Whether the graph is of the input or of the last stage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Before,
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
    /// Switches folding on, and lists its result even in place of PTX.
    FoldAndList,
    Stage(Stage),
    Chip(Option<String>),
    Compare(String),
    /// A step of a lowering, for the listing and the graph alike.
    Step(Stage),
    Side(Side),
    Lookup(String),
    Language(Option<Language>),
    /// Leaves the specialization to the text's own comment again.
    Reset,
}

/// A change to how the page looks, whatever the document.
#[derive(Clone, Copy)]
pub enum Preference {
    Theme(Theme),
    Presenting(bool),
    Splits(Splits),
    Diff(bool),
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
    /// In place of `right` while Run shows, or two chips do.
    pub run: u8,
}

impl Default for Splits {
    fn default() -> Self {
        Self { columns: 54, left: 70, right: 55, run: 34 }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    draft: T,
}

impl Draft {
    pub fn to_stored(&self) -> String {
        json(&Versioned { version: VERSION, draft: self })
    }

    /// Gives nothing for a draft that is damaged, or from a later release.
    pub fn from_stored(stored: &str) -> Option<Self> {
        let Versioned { version, draft } = serde_json::from_str(stored).ok()?;
        (version == VERSION).then_some(draft)
    }

    pub fn prefer(&mut self, preference: Preference) {
        match preference {
            Preference::Theme(theme) => self.theme = theme,
            Preference::Presenting(is_on) => self.presenting = is_on,
            Preference::Splits(splits) => self.splits = splits,
            Preference::Diff(is_shown) => self.hide_diff = !is_shown,
        }
    }

    /// Makes `document` the current one, and returns the one before if that was the user's own work.
    pub fn open(&mut self, document: Document) -> Option<Rc<Document>> {
        self.earlier.retain(|earlier| earlier.text != document.text || document.pristine && !earlier.pristine);
        let replaced = Rc::new(std::mem::replace(&mut self.document, document));
        if replaced.pristine || replaced.text.trim().is_empty() {
            return None;
        }
        self.earlier.retain(|earlier| earlier.text != replaced.text);
        self.earlier.insert(0, replaced.clone());
        if self.earlier.len() > EARLIER_LIMIT && !self.drop_unedited() {
            self.earlier.pop();
        }
        Some(replaced)
    }

    /// Like [`Self::open`], but the user did not ask for this text, so none of their work makes way for it.
    pub fn open_link(&mut self, document: Document) -> Option<Rc<Document>> {
        let as_linked = Document { pristine: true, ..self.document.clone() };
        if as_linked == document {
            return None;
        }
        let replaced = Rc::new(std::mem::replace(&mut self.document, document));
        if replaced.pristine && !replaced.has_choices() || replaced.text.trim().is_empty() {
            return None;
        }
        self.earlier.retain(|earlier| *earlier != replaced);
        if self.earlier.len() >= EARLIER_LIMIT {
            self.drop_unedited();
        }
        self.earlier.insert(0, replaced.clone());
        Some(replaced)
    }

    /// Drops the oldest example or link that was kept for its settings alone, and tells whether there was one.
    fn drop_unedited(&mut self) -> bool {
        self.earlier.iter().rposition(|earlier| earlier.pristine).map(|oldest| self.earlier.remove(oldest)).is_some()
    }
}

impl Document {
    pub fn language(&self) -> Option<Language> {
        self.language.as_ref()?.parse().ok()
    }

    /// An extension follows the language, since other text may have been pasted over the file's.
    pub fn name_in(&self, language: Language) -> String {
        match split_name(&self.name) {
            (_, None) => self.name.clone(),
            (stem, Some(_)) => format!("{stem}.{}", language.extension()),
        }
    }

    /// The stage that was picked.
    pub fn stage(&self) -> Option<Stage> {
        self.to.as_ref()?.parse().ok()
    }

    fn list(&mut self, stage: Stage) {
        self.to = Some(stage.name().into());
    }

    /// `listed` is the stage that was asked for until now.
    pub fn set(&mut self, setting: Setting, listed: Stage) {
        // The other stages would not show the change.
        if matches!(setting, Setting::Value(_) | Setting::Block(_) | Setting::Grid(_))
            && !matches!(listed, Stage::Replaced | Stage::Llvm | Stage::Ptx)
            || matches!(setting, Setting::Fold(_)) && !matches!(listed, Stage::Llvm | Stage::Ptx)
        {
            self.list(Stage::Llvm);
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
            Setting::Fold(fold) => self.fold = Some(fold),
            Setting::FoldAndList => {
                self.fold = Some(true);
                self.list(Stage::Llvm);
            }
            Setting::Stage(stage) => self.list(stage),
            Setting::Chip(chip) => {
                // Only PTX shows what a chip changes, but a stage that was picked stays.
                let is_chip = chip.as_ref().is_some_and(|chip| chip != Options::NO_CHIP);
                if is_chip && self.stage().is_none_or(|stage| stage == Stage::Llvm) {
                    self.list(Stage::Ptx);
                }
                self.chip = chip;
            }
            Setting::Compare(chip) => {
                self.compare = Some(chip);
                self.list(Stage::Ptx);
            }
            Setting::Side(side) => self.side = Some(side),
            Setting::Step(stage) => {
                self.list(stage);
                self.side = Some(if stage == Stage::Input { Side::Before } else { Side::After });
            }
            Setting::Lookup(name) => self.acc_lookup = Some(name).filter(|name| !name.is_empty()),
            Setting::Language(language) => self.language = language.map(|language| language.name().into()),
            Setting::Reset => {
                self.values.clear();
                (self.block, self.grid, self.kernel, self.fold) = (None, None, None, None);
            }
        }
    }

    pub fn has_choices(&self) -> bool {
        self.overrides_text()
            || !self.run.is_untouched()
            || [&self.language, &self.chip, &self.ptx, &self.compare, &self.acc_lookup].into_iter().any(Option::is_some)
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
