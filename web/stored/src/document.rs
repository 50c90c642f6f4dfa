//! A text with its settings, as it is stored and as a link holds it. docs/stored.md describes the fields.
//!
//! These types are the format, so they do not borrow the core's: a field may be added with a default, and any other
//! change needs a new version of both the store and the link, and a way to read the old ones.

use crate::typed::{TypedLaunch, Value, parameter_names};
use crate::{json, split_name};
use serde::{Deserialize, Serialize};
use std::ops::Not;
use std::rc::Rc;
use warplens_protocol::options::{ChipOption, Options};
use warplens_protocol::report::FunctionOutline;
use warplens_protocol::request::{Language, Stage};

/// The name of a text that came from no file.
const UNTITLED: &str = "untitled";

/// A text, and the choices that belong to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    /// That of its file, or one that the user gave it.
    pub name: String,
    /// As the editor holds it.
    pub text: Rc<str>,
    /// An example as it came, which is no loss to replace and so is not kept.
    pub pristine: bool,
    /// As in `--language`. If absent or unknown, the text decides.
    pub language: Option<String>,
    /// If absent, the text's own comment decides.
    pub chip: Option<String>,
    /// As in `--ptx`. If absent, the text's own comment decides.
    pub ptx: Option<String>,
    /// The function in the graph.
    pub function: Option<String>,
    /// What was typed for parameters, including those that the text no longer has.
    pub values: Vec<Value>,
    /// As typed. If absent, the text's own comment decides; empty text means none.
    pub block: Option<String>,
    /// Like `block`.
    pub grid: Option<String>,
    /// The kernel that the launch is for.
    pub kernel: Option<String>,
    /// The kernels that the text had when the sizes were typed. If absent, they are the present ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sized_kernels: Option<Vec<String>>,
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
    /// What was typed into the fields of Run.
    #[serde(skip_serializing_if = "TypedLaunch::is_untouched")]
    pub run: TypedLaunch,
    /// Whether Run has the place of the output. If absent, it has where the text's own comment gives a launch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shows_run: Option<bool>,
    /// Whether Compare has the place of the graph and the output.
    #[serde(skip_serializing_if = "Not::not")]
    pub shows_comparison: bool,
    /// The version that the text is compared with. It stays while Compare is closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier_text: Option<Rc<str>>,
    /// The text is compared with its own folding instead.
    #[serde(skip_serializing_if = "Not::not")]
    pub compares_folding: bool,
}

/// Whether the graph is of the input or of the last stage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The input.
    Before,
    /// The last stage, or the step of a lowering that is listed.
    After,
}

impl Side {
    /// As in the element's `side` attribute.
    pub fn name(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
        }
    }
}

/// A change to how a document is specialized or shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// What was typed for a parameter.
    Value(Value),
    /// What was typed for the block.
    Block(String),
    /// What was typed for the grid.
    Grid(String),
    /// The kernel that the block and the grid are for. Without one, the text's own comment decides.
    Kernel(Option<String>),
    /// Switches folding on or off.
    Fold(bool),
    /// Switches folding on, and lists its result even in place of PTX.
    FoldAndList,
    /// The stage to list.
    Stage(Stage),
    /// Without one, the text decides.
    Chip(Option<ChipOption>),
    /// The second chip of the PTX.
    Compare(ChipOption),
    /// A step of a lowering, for the listing and the graph alike.
    Step(Stage),
    /// Which stage the graph is of.
    Side(Side),
    /// What was typed for OpenACC's runtime look-up.
    Lookup(String),
    /// Without one, the text decides.
    Language(Option<Language>),
    /// Leaves the specialization to the text's own comment again.
    Reset,
}

impl Document {
    /// An empty text.
    pub fn untitled() -> Self {
        Self { name: UNTITLED.into(), ..Self::default() }
    }

    /// Settings that cannot be read give way to the usual ones, so that the text still opens.
    pub fn from_stored(settings: &str, text: Rc<str>) -> Self {
        Self { text, ..serde_json::from_str(settings).unwrap_or_else(|_| Self::untitled()) }
    }

    /// As JSON, with an empty text. That is stored beside them, since it may be large.
    pub fn stored_settings(&self) -> String {
        json(&Self { text: Rc::default(), ..self.clone() })
    }

    /// Whether the text is only white space.
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The document of a text that is pasted over this one. What was picked stays in force, and what was typed does not.
    pub fn pasted_over(&self, text: Rc<str>) -> Self {
        let mut pasted = Self {
            text,
            pristine: false,
            function: None,
            acc_lookup: None,
            earlier_text: self.shown_earlier_text(),
            run: TypedLaunch::default(),
            ..self.clone()
        };
        pasted.reset();
        pasted
    }

    /// One that is out of sight stays with its own text: it must not go into a link, or to a text that is pasted.
    pub fn shown_earlier_text(&self) -> Option<Rc<str>> {
        self.earlier_text.clone().filter(|_| self.shows_comparison && !self.compares_folding)
    }

    /// Takes away the name of the file that the text no longer is, and the language that came with that name.
    pub fn untitle(&mut self) {
        if split_name(&self.name).1 == self.language() {
            self.language = None;
        }
        self.name = UNTITLED.into();
    }

    /// Notes which parameters and kernels the typed values are for, before an edit can move them.
    pub fn pin(&mut self, functions: &[FunctionOutline]) {
        for value in self.values.iter_mut().filter(|value| value.parameters.is_none()) {
            value.parameters = parameter_names(&value.function, functions);
        }
        if let (Some(kernel), None) = (&self.run.kernel, &self.run.parameters) {
            self.run.parameters = parameter_names(kernel, functions);
        }
        if self.sized_kernels.is_none() && (self.block.is_some() || self.grid.is_some()) {
            let names: Vec<String> = kernel_names(functions).cloned().collect();
            self.sized_kernels = (!names.is_empty()).then_some(names);
        }
    }

    /// The typed block and grid, unless every kernel that they were typed for is gone.
    pub fn sizes_in(&self, functions: &[FunctionOutline]) -> [Option<String>; 2] {
        let is_sized = |name: &String| {
            let is_among = self.sized_kernels.as_ref().is_none_or(|sized| sized.contains(name));
            self.kernel.as_ref().map_or(is_among, |kernel| kernel == name)
        };
        if kernel_names(functions).any(is_sized) { [self.block.clone(), self.grid.clone()] } else { [None, None] }
    }

    /// The one that was picked.
    pub fn language(&self) -> Option<Language> {
        self.language.as_ref()?.parse().ok()
    }

    /// The language, the chip and the PTX version that were picked.
    pub fn target(&self) -> Options {
        Options {
            language: self.language(),
            chip: self.chip.as_deref().map(Into::into),
            ptx: self.ptx.as_deref().map(Into::into),
            ..Options::default()
        }
    }

    /// The one that was picked, or else that of the name's extension.
    pub fn named_language(&self) -> Option<Language> {
        self.language().or(split_name(&self.name).1)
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

    /// `listed` is the stage that was asked for until now, and `functions` are those that the fields were shown for.
    pub fn set(&mut self, setting: Setting, listed: Stage, functions: &[FunctionOutline]) {
        // The other stages would not show the change.
        if matches!(setting, Setting::Value(_) | Setting::Block(_) | Setting::Grid(_))
            && !matches!(listed, Stage::Replaced | Stage::Llvm | Stage::Ptx)
            || matches!(setting, Setting::Fold(_)) && !matches!(listed, Stage::Llvm | Stage::Ptx)
        {
            self.list(Stage::Llvm);
        }
        if matches!(setting, Setting::Block(_) | Setting::Grid(_) | Setting::Kernel(_)) {
            // Dormant sizes are not in the fields, so they must not wake with the new one.
            [self.block, self.grid] = self.sizes_in(functions);
            self.kernel.take_if(|kernel| kernel_names(functions).all(|name| name != kernel));
            self.sized_kernels = None;
        }
        let is_typed = matches!(setting, Setting::Value(_) | Setting::Block(_) | Setting::Grid(_) | Setting::Kernel(_));
        match setting {
            Setting::Value(new) => {
                self.function = Some(new.function.clone());
                // A dormant value of this function could come back on the same parameter.
                self.values.retain(|old| {
                    old.function != new.function || old.position_in(functions).is_some_and(|now| now != new.position)
                });
                self.values.push(new);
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
                let is_chip = matches!(chip, Some(ChipOption::Named(_)));
                if is_chip && self.stage().is_none_or(|stage| stage == Stage::Llvm) {
                    self.list(Stage::Ptx);
                }
                self.chip = chip.map(|chip| chip.to_string());
            }
            Setting::Compare(chip) => {
                self.compare = Some(chip.to_string());
                self.list(Stage::Ptx);
            }
            Setting::Side(side) => self.side = Some(side),
            Setting::Step(stage) => {
                self.list(stage);
                self.side = Some(if stage == Stage::Input { Side::Before } else { Side::After });
            }
            Setting::Lookup(name) => self.acc_lookup = Some(name).filter(|name| !name.is_empty()),
            Setting::Language(language) => self.language = language.map(|language| language.name().into()),
            Setting::Reset => self.reset(),
        }
        if is_typed {
            self.pin(functions);
        }
    }

    fn reset(&mut self) {
        self.values.clear();
        (self.block, self.grid, self.kernel, self.sized_kernels, self.fold) = (None, None, None, None, None);
    }

    /// Whether the two agree in all that the user types: the texts, the name and the fields.
    pub fn has_work_of(&self, other: &Self) -> bool {
        (&self.text, &self.name, &self.values, &self.run) == (&other.text, &other.name, &other.values, &other.run)
            && (&self.block, &self.grid, &self.acc_lookup) == (&other.block, &other.grid, &other.acc_lookup)
            && self.earlier_text == other.earlier_text
    }

    /// Whether they also agree in what is picked, so that they differ at most in which view of the result is shown.
    pub fn has_choices_of(&self, other: &Self) -> bool {
        self.has_work_of(other)
            && (&self.language, &self.chip, &self.ptx) == (&other.language, &other.chip, &other.ptx)
            && (&self.compare, &self.kernel, self.fold) == (&other.compare, &other.kernel, other.fold)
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

fn kernel_names(functions: &[FunctionOutline]) -> impl Iterator<Item = &String> {
    functions.iter().filter(|function| function.is_kernel).map(|function| &function.name)
}
