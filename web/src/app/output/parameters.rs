//! A field for each parameter of each function.

use crate::draft::{Value, is_about};
use crate::results::Shared;
use crate::widgets::{Icon, prose};
use warplens_core::Report;
use warplens_core::diagnostic::Severity;
use warplens_core::report::{Finding, FunctionOutline, ParameterOutline};
use warplens_core::request::Specialization;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// With more functions than this, only those that the user is working on are listed.
const FUNCTION_LIMIT: usize = 12;

#[derive(PartialEq, Properties)]
pub struct ParametersProps {
    pub functions: Shared<Vec<FunctionOutline>>,
    pub current: Option<String>,
    pub values: Vec<Value>,
    pub report: Option<Shared<Report>>,
    pub on_value: Callback<Value>,
}

#[component]
pub fn Parameters(props: &ParametersProps) -> Html {
    let mut listed: Vec<_> = props.functions.iter().filter(|function| !function.parameters.is_empty()).collect();
    let total = listed.len();
    if total == 0 {
        return Html::default();
    }
    if total > FUNCTION_LIMIT {
        listed.retain(|FunctionOutline { name, .. }| {
            props.current.as_ref() == Some(name) || props.values.iter().any(|typed| typed.function == *name)
        });
    }
    let others = total - listed.len();
    let row = |function: &FunctionOutline| {
        let name = format!("@{}", function.name);
        html! {
            <div class="wl-function" role="group" aria-label={format!("Parameters of {name}")}>
                <h3 title={name.clone()}>{&name}</h3>
                {for function.parameters.iter().enumerate().map(|(at, parameter)| field(props, function, at, parameter))}
            </div>
        }
    };
    html! {
        <div class="wl-parameters">
            {for listed.into_iter().map(row)}
            if others > 0 {
                <p class="wl-detail">{format!("{others} more. Move the cursor into a function to list its parameters.")}</p>
            }
        </div>
    }
}

fn field(props: &ParametersProps, function: &FunctionOutline, position: usize, parameter: &ParameterOutline) -> Html {
    let is_mine = |given: &Specialization| is_about(given, function, position);
    let in_force = props.report.as_ref().map_or(&[][..], |report| &report.options.specialize);
    let is_my_fault = |finding: &&Finding| finding.specialization.and_then(|at| in_force.get(at)).is_some_and(is_mine);
    let fault = props.report.as_ref().and_then(|report| report.diagnostics.iter().find(is_my_fault));
    let invalid = fault.is_some_and(|fault| fault.severity == Severity::Error);

    let typed = props.values.iter().find(|typed| typed.function == function.name && typed.position == position);
    let given = in_force.iter().find(|given| is_mine(given));
    let hint = match (given, &parameter.example) {
        (Some(given), _) if typed.is_none() => given.value.clone(),
        (_, Some(example)) => format!("e.g. {example}"),
        (_, None) => String::new(),
    };
    let name = function.name.clone();
    let oninput = props.on_value.reform(move |event: InputEvent| Value {
        function: name.clone(),
        position,
        value: event.target_unchecked_into::<HtmlInputElement>().value(),
    });

    html! {
        <div class={classes!("wl-field", given.map(|_| "is-set"))}>
            <label>
                <span><span class="wl-type">{&parameter.type_name}</span>{format!(" %{}", parameter.name)}</span>
                if parameter.example.is_some() || typed.is_some() {
                    <input value={typed.map(|typed| typed.value.clone()).unwrap_or_default()} placeholder={hint}
                        aria-invalid={invalid.to_string()} spellcheck="false" autocomplete="off"
                        autocapitalize="off" {oninput} />
                }
            </label>
            if let Some(Finding { severity, message, .. }) = fault {
                <p class={format!("wl-{}", severity.name())} role="alert">
                    {Icon::from(*severity).html()}<span>{prose(message)}</span>
                </p>
            }
        </div>
    }
}
