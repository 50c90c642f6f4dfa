//! The fields of the launch. Each shows what was typed, or else what the simulator chose.

use crate::output::field::Field;
use crate::results::Shared;
use crate::typed::TypedLaunch;
use crate::widgets::{FileButton, Icon, Select};
use warplens_protocol::report::{FunctionOutline, ValueKind};
use warplens_protocol::request::Launch;
use web_sys::File;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct FormProps {
    pub filled: Launch,
    pub typed: TypedLaunch,
    pub functions: Shared<Vec<FunctionOutline>>,
    pub is_program: bool,
    pub on_typed: Callback<TypedLaunch>,
    /// Absent where the launch takes no arrays from files.
    #[prop_or_default]
    pub on_file: Option<Callback<File>>,
}

const MAIN: &str = "main";

/// One of the fields of a launch.
#[derive(Clone, Copy)]
enum Slot {
    Grid,
    Block,
    Arg(usize),
    SharedBytes,
    MaxSteps,
}

impl Slot {
    fn of(self, launch: &mut TypedLaunch) -> &mut Option<String> {
        match self {
            Self::Grid => &mut launch.grid,
            Self::Block => &mut launch.block,
            Self::SharedBytes => &mut launch.shared_bytes,
            Self::MaxSteps => &mut launch.max_steps,
            Self::Arg(position) => {
                launch.args.resize(launch.args.len().max(position + 1), None);
                &mut launch.args[position]
            }
        }
    }

    fn filled(self, launch: &Launch) -> Option<String> {
        match self {
            Self::Grid => launch.grid.as_ref().map(ToString::to_string),
            Self::Block => launch.block.as_ref().map(ToString::to_string),
            Self::SharedBytes => launch.shared_bytes.map(|count| count.to_string()),
            Self::MaxSteps => launch.max_steps.map(|count| count.to_string()),
            Self::Arg(position) => launch.args.get(position).cloned(),
        }
    }
}

#[component]
pub fn Form(FormProps { filled, typed, functions, is_program, on_typed, on_file }: &FormProps) -> Html {
    let shows_limits = use_state(|| false);
    let named = typed.kernel.as_ref().or(filled.kernel.as_ref());
    let function = functions.iter().find(|function| Some(&function.name) == named);
    let kernel = function.map(|function| function.name.clone());

    let field = |slot: Slot, label: Html, hint| {
        // What is typed belongs to this kernel, whichever the simulator may come to prefer.
        let mut launch = TypedLaunch { kernel: kernel.clone(), ..typed.clone() };
        let (own, filled) = (slot.of(&mut typed.clone()).take(), slot.filled(filled).unwrap_or_default());
        launch.args.truncate(function.map_or(usize::MAX, |function| function.parameters.len()));
        let on_value = on_typed.reform(move |value| {
            let mut launch = launch.clone();
            *slot.of(&mut launch) = Some(value);
            launch
        });
        let value = own.as_deref().unwrap_or(&filled);
        Field { label, value, fault: None, is_marked: own.is_some(), on_value }.input(filled.clone(), hint)
    };
    let word = |word: &str| html!(<span class="wl-word">{word}</span>);
    let argument = |position: usize| {
        let parameter = function.and_then(|function| function.parameters.get(position));
        let label = match parameter {
            Some(parameter) => {
                html!(<span><span class="wl-type">{&parameter.type_name}</span>{" "}{parameter.shown_name()}</span>)
            }
            None => word(&format!("argument {position}")),
        };
        let hint = match parameter.map(|parameter| parameter.takes) {
            Some(ValueKind::Bool) => "`true` or `false`",
            Some(ValueKind::Integer | ValueKind::Float) => "A number: `7`, `-3`, `0x1000` or `1.5`",
            _ if function.is_some_and(|function| !function.is_kernel) => {
                "A list, such as `f32[0;128]`, or a dropped `.npy` file. `present:f32[0;128]` is on OpenACC's device already"
            }
            _ => "A list: `i32[1,2,3]`, `f32[0;128]` or `bytes[00ff]`. Or drop a `.npy` file",
        };
        field(Slot::Arg(position), label, hint)
    };
    let count = function.map_or(filled.args.len(), |function| function.parameters.len());

    let (kernels, others): (Vec<_>, Vec<_>) = functions.iter().partition(|function| function.is_kernel);
    let whole = is_program.then(|| (MAIN.into(), "The whole program".into()));
    let each = kernels.iter().chain(&others).map(|it| (it.name.clone(), it.shown_name()));
    let choices: Vec<_> = whole.into_iter().chain(each).collect();
    // A program runs whole when no kernel is named, and makes its own launches.
    let (is_program, is_whole) = (*is_program, *is_program && kernel.is_none());
    let on_pick = on_typed.reform(move |name: String| TypedLaunch {
        kernel: (!is_program || name != MAIN).then_some(name),
        ..TypedLaunch::default()
    });
    let chosen = if is_whole { MAIN.into() } else { kernel.clone().unwrap_or_default() };
    let launch = typed.launch();
    let is_misread =
        |typed: &Option<String>, is_read: bool| typed.as_ref().is_some_and(|it| !it.trim().is_empty() && !is_read);
    let has_bad_limit = is_misread(&typed.shared_bytes, launch.shared_bytes.is_some())
        || is_misread(&typed.max_steps, launch.max_steps.is_some());
    let toggle = {
        let shows_limits = shows_limits.clone();
        move |_| shows_limits.set(!*shows_limits)
    };
    html! {
        <div class="wl-settings">
            <div class="wl-parameters">
                <div class="wl-function" role="group" aria-label="Launch of the run">
                    <Select label="Kernel to run" {choices} {chosen} {on_pick} />
                    if !is_whole {
                        {field(Slot::Grid, word("grid"), "The blocks of the grid, on up to three axes: `2` or `4,4`")}
                        {field(Slot::Block, word("block"), "The threads of a block, on up to three axes: `64` or `16,16`")}
                        {for (0..count).map(argument)}
                    }
                    <button class="wl-button wl-unmarked" aria-expanded={shows_limits.to_string()} onclick={toggle}>
                        {"Limits"}
                    </button>
                    if let (false, Some(on_file)) = (is_whole, on_file) {
                        <FileButton class="wl-unmarked" accept=".npy" {on_file}>{"Load .npy"}</FileButton>
                    }
                    if *shows_limits {
                        if !is_whole {
                            {field(Slot::SharedBytes, word("shared bytes"), "The size of shared memory that is declared without one")}
                        }
                        {field(Slot::MaxSteps, word("most steps"), "How many instructions all warps together may issue")}
                    }
                    if !typed.is_untouched() {
                        <button class="wl-button wl-unmarked" aria-label="Reset the launch"
                            onclick={on_typed.reform(|click: MouseEvent| {
                                crate::browser::hand_focus_back(&click);
                                TypedLaunch::default()
                            })}>{"Reset"}</button>
                    }
                    if has_bad_limit {
                        <p class="wl-fault wl-warning" role="alert">
                            {Icon::Warning.html()}<span>{"A limit that is not a whole number is ignored."}</span>
                        </p>
                    }
                </div>
            </div>
        </div>
    }
}
