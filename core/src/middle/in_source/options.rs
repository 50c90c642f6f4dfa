//! Options may name functions and parameters as the source does. The rest of the middle gets the text's names.

use super::super::outline;
use super::name_functions;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use warplens_analysis::specialize::rules::NO_SUCH_FUNCTION;
use warplens_base::diagnostic::{Diagnostic, Span, closest, counted, cut_short, listed};
use warplens_frontend::{Program, Source};
use warplens_protocol::report::FunctionOutline;
use warplens_protocol::request::InferFor;
use warplens_protocol::{Options, Request};

const MAX_LISTED: usize = 6;

/// Changes the source's options. Gives the request anew, if it has to change too.
pub(in crate::middle) fn resolve_names(
    source: &mut Source,
    request: &Request,
    program: &dyn Program,
    faults: &mut Vec<Diagnostic>,
) -> Option<Request> {
    let mut renamed = Request { options: request.options.clone(), views: request.views.clone(), ..Request::default() };
    function_names(&mut source.options).chain(names_in_views(&mut renamed)).next()?;
    let mut functions = outline::of(source, program, program.module())?.to_vec();
    name_functions(&source.debug_info, &mut functions);

    let span = source.options_span();
    for name in function_names(&mut source.options).chain(names_in_views(&mut renamed)) {
        match find(&functions, name, span) {
            Ok(Some(function)) => name.clone_from(&function.name),
            Ok(None) => {}
            Err(fault) if faults.iter().any(|known| known.message == fault.message) => {}
            Err(fault) => faults.push(*fault),
        }
    }
    // Those have had their error.
    source.options.specialize.retain(|given| find(&functions, &given.function, span).is_ok());
    resolve_parameters(&mut source.options, &functions);
    if renamed.options.run.kernel.is_some() {
        renamed.options.run.kernel.clone_from(&source.options.run.kernel);
    }
    let has_changed = renamed.options != request.options || renamed.views != request.views;
    has_changed.then(|| Request { arrays: request.arrays.clone(), ..renamed })
}

fn function_names(options: &mut Options) -> impl Iterator<Item = &mut String> {
    let specialized = options.specialize.iter_mut().map(|given| &mut given.function);
    specialized.chain(&mut options.kernel).chain(&mut options.run.kernel)
}

fn names_in_views(request: &mut Request) -> impl Iterator<Item = &mut String> {
    let drawn = request.views.graph.as_mut().and_then(|graph| graph.function.as_mut());
    let inferred = match &mut request.views.infer_tokens {
        Some(InferFor::Named(name)) => Some(name),
        _ => None,
    };
    drawn.into_iter().chain(inferred)
}

/// Absent if the name needs no change, or if whoever looks it up can say as well that it is wrong.
fn find<'a>(
    functions: &'a [FunctionOutline],
    typed: &str,
    span: Span,
) -> Result<Option<&'a FunctionOutline>, Box<Diagnostic>> {
    let meant = FunctionOutline::all_named(functions, typed);
    if let [only] = meant[..] {
        return Ok((only.name != typed.trim().trim_start_matches('@')).then_some(only));
    }
    let quoted = |function: &&FunctionOutline| format!("`{}`", cut_short(&function.shown_name()));
    let (message, help) = if meant.is_empty() {
        let stem = typed.split(['<', '(']).next().unwrap_or(typed);
        let stems = functions.iter().filter_map(|it| it.source_name.as_deref()?.split(['<', '(']).next());
        let alike = FunctionOutline::all_named(functions, closest(stem, stems).unwrap_or(stem));
        let Some(near) = alike.first() else { return Ok(None) };
        (format!("no function `{}` has a body here", cut_short(typed)), format!("Did you mean {}?", quoted(near)))
    } else {
        let mut names: Vec<String> = meant.iter().take(MAX_LISTED).map(quoted).collect();
        names.extend((meant.len() > MAX_LISTED).then(|| format!("{} more", meant.len() - MAX_LISTED)));
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let message = format!("`{}` names {}", cut_short(typed), counted(meant.len(), "function"));
        (message, format!("Give the whole name of one. They are {}.", listed(&names)))
    };
    Err(Box::new(Diagnostic::new(&NO_SUCH_FUNCTION, span, message).help(help)))
}

/// A parameter that goes by its name in the source gets its position.
fn resolve_parameters(options: &mut Options, functions: &[FunctionOutline]) {
    for given in &mut options.specialize {
        let function = functions.iter().find(|function| function.name == given.function.trim_start_matches('@'));
        if let Some(function) = function
            && let Some(position) = function.position_of(&given.parameter)
            && function.parameters[position].source_name.as_ref() == Some(&given.parameter)
        {
            given.parameter = position.to_string();
        }
    }
}
