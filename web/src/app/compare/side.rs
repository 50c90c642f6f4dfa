//! One version's half of a witness: its place, its value and its timeline.

use crate::panes::Spot;
use crate::results::Shared;
use crate::run::{Timeline, Track, export_timeline, line_link};
use crate::widgets::{When, prose};
use std::rc::Rc;
use warplens_base::diagnostic::Location;
use warplens_protocol::Report;
use warplens_protocol::report::comparison::{Change, Side};
use warplens_protocol::report::run::FaultMark;
use warplens_state::notice::Notice;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct WitnessProps {
    pub report: Shared<Report>,
    /// Among the report's changes.
    pub index: usize,
    pub is_after: bool,
    pub is_held: bool,
    /// With a place in this version's text.
    pub on_reveal: Callback<Location>,
    pub on_notice: Callback<Notice>,
}

impl WitnessProps {
    fn change_and_side(&self) -> Option<(&Change, &Side)> {
        let change = self.report.comparison.ready()?.changes.get(self.index)?;
        Some((change, if self.is_after { &change.after } else { &change.before }))
    }

    /// Of the warp that shows the change, which is the other side's if this one has no step.
    fn track(&self) -> Option<Shared<Track>> {
        let (change, side) = self.change_and_side()?;
        let step = [side, &change.after, &change.before].into_iter().find_map(|side| side.step.as_ref());
        let (code, steps) = (change.code.clone(), side.step.iter().cloned().collect());
        let mark = FaultMark { code, message: String::new(), steps, launch: None };
        Track::new(Rc::new(side.trace.clone()?), Some(step.map_or(0, |step| step.warp)), [&mark]).map(Shared::new)
    }
}

#[component]
pub fn Witness(props: &WitnessProps) -> Html {
    let track = use_memo((props.report.clone(), props.index), |_| props.track());
    // The step that the reader went to, and on which track. A new one starts at its witness.
    let stepped = use_state(|| None::<(Shared<Track>, usize)>);
    let Some((_, side)) = props.change_and_side() else { return Html::default() };
    let name = if props.is_after { "After" } else { "Before" };
    let timeline = |track: &Shared<Track>| {
        let own = stepped.as_ref().filter(|(of, _)| of == track).map(|&(_, position)| position);
        let position = own.or(track.faults.first().map(|fault| fault.position)).unwrap_or(0);
        let (stepped, of) = (stepped.setter(), track.clone());
        let on_position = props.on_reveal.reform(move |position| {
            stepped.set(Some((of.clone(), position)));
            Spot::start_of(of.site(position).line)
        });
        let of = track.clone();
        let on_export =
            props.on_notice.when(move |steps| export_timeline(&of, steps, &name.to_lowercase(), name).err());
        html!(<Timeline track={track.clone()} {position} together={None} is_held={props.is_held} {on_position} {on_export} />)
    };
    html! {
        <section aria-label={name}>
            <p><b>{prose(&side.place.text)}</b>{" "}{line_link(side.place.location, &props.on_reveal)}</p>
            {track.as_ref().as_ref().map(timeline)}
        </section>
    }
}
