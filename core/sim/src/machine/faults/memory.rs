//! Faults of accesses.

use crate::bits::{bytes_of, first_lane, lanes_of, lanes_where};
use crate::machine::counts::AccessKind;
use crate::machine::locate::{Location, Region};
use crate::machine::{Event, Machine, Outcome};
use crate::memory::Space;
use crate::rules;
use alloc::format;
use alloc::string::String;
use warplens_base::diagnostic::{Diagnostic, counted, shortened};
use warplens_llvm::ir::{Function, Instruction, Op};
use warplens_protocol::report::run::Ending;

const WAIT_FOR_SOURCE: &str = "Wait for the copy before its source is written.";

impl Machine<'_> {
    /// For a message. A stack slot or a parameter has its name in the source, and the report gives a global its own.
    pub(crate) fn name_of(&self, space: Space, index: usize) -> String {
        let (within, name) = match space {
            Space::Local => match self.instruction_at(index as u32) {
                Some(Instruction { op: Op::Alloca { .. }, name: Some(name), span, .. }) => {
                    (*span, self.setup.module.written_local(self.function_at_site(index as u32), *name))
                }
                _ => return "byval".into(),
            },
            _ => (self.setup.span, self.memory.allocations[index].name.clone()),
        };
        self.setup.debug_info.variables.local(within, &name).map_or(name, |it| it.trim_start_matches('&').into())
    }

    /// For a view, if it differs from the text's.
    pub(crate) fn source_name_of(&self, space: Space, index: usize) -> Option<String> {
        let name = self.name_of(space, index);
        match name.strip_prefix('@') {
            Some(symbol) => self.setup.debug_info.name_in_message(symbol),
            None => (space == Space::Local || name != self.memory.allocations[index].name).then_some(name),
        }
    }

    pub(crate) fn function_at_site(&self, site: u32) -> &Function {
        &self.setup.module.functions[self.setup.program.sites[site as usize].function]
    }

    /// An element of an allocation, or a whole stack slot.
    pub(super) fn place(&self, Location { space, index, at }: Location) -> String {
        let name = shortened(&self.name_of(space, index)).into_owned();
        if space == Space::Local {
            return format!("`{name}`");
        }
        let allocation = &self.memory.allocations[index];
        format!("`{name}[{}]`", at.checked_rem(allocation.stride()).unwrap_or(at) / bytes_of(allocation.element))
    }

    /// The address and the length are by lane.
    pub(crate) fn out_of_bounds<T>(
        &mut self,
        address: &dyn Fn(usize) -> u64,
        length: &dyn Fn(usize) -> u64,
        kind: AccessKind,
    ) -> Outcome<T> {
        let near = |lane: usize| self.region_near(self.path.frame, address(lane));
        let offset = |lane: usize, region: Region| address(lane).wrapping_sub(region.base);
        let end = |lane: usize, region: Region| offset(lane, region).saturating_add(length(lane));
        let strays = lanes_where(self.mask, |lane| near(lane).is_none_or(|region| end(lane, region) > region.length));
        let (lane, who, did) = (first_lane(strays), self.lanes_named(strays), kind.in_the_past());
        let (mut allocation, mut needed_bytes, mut label) = (None, None, String::new());
        let message = match near(lane) {
            Some(region) => {
                let (name, start) = (self.name_of(region.space, region.index), offset(lane, region) as i64);
                let bytes = counted(length(lane) as usize, "byte");
                label = format!("{} {did} {bytes} at offset {start}", self.lanes_named(1 << lane));
                allocation = (region.space != Space::Local).then_some(region.index);
                if start >= 0 {
                    let same = lanes_of(strays).filter(|&it| near(it).is_some_and(|it| it.base == region.base));
                    needed_bytes = same.map(|lane| end(lane, region)).max();
                }
                let side = if start < 0 { "before the start" } else { "past the end" };
                format!(
                    "{who} {did} {side} of `{}`, which has {}",
                    shortened(&name),
                    counted(region.length as usize, "byte")
                )
            }
            None if address(lane) == 0 => format!("{who} {did} through a null pointer"),
            None => format!("{who} {did} where no memory is, such as at {:#x}", address(lane)),
        };
        let found = self.finding(&rules::OUT_OF_BOUNDS, self.site, message).label(label);
        let fault = self.report(found, &[(self.event(strays), did)]);
        (fault.allocation, fault.needed_bytes) = (allocation, needed_bytes);
        Err(Ending::Faulted)
    }

    pub(crate) fn misaligned<T>(&mut self, lane: usize, address: u64, align: u64) -> Outcome<T> {
        self.mask = 1 << lane;
        let did = format!("accessed `{}`, which is not aligned to {align} bytes", self.shown(address));
        self.stop(&rules::MISALIGNED, self.they(&did))
    }

    pub(crate) fn wrong_space<T>(&mut self, lane: usize, region: Region, promised: Space) -> Outcome<T> {
        self.mask = 1 << lane;
        let (name, own, promised) = (self.name_of(region.space, region.index), region.space.name(), promised.name());
        let did = format!(
            "accessed `{}`, which is in {own} memory, through a pointer to {promised} memory",
            shortened(&name)
        );
        self.stop(&rules::WRONG_SPACE, self.they(&did))
    }

    pub(crate) fn unconverted_address<T>(&mut self, is_generic: bool) -> Outcome<T> {
        let (did, conversion) = match is_generic {
            true => ("used a generic address as one in shared memory", "cvta.to.shared"),
            false => ("used an address in shared memory as a generic one", "cvta.shared"),
        };
        let help =
            format!("The two differ on a GPU. Convert it with `{conversion}`, or in LLVM IR with `addrspacecast`.");
        let found = self.finding(&rules::WRONG_SPACE, self.site, self.they(did)).help(help);
        self.report(found, &[(self.event(self.mask), "")]).is_omission = true;
        Err(Ending::Faulted)
    }

    pub(crate) fn write_to_constant<T>(&mut self, lane: usize, region: Region) -> Outcome<T> {
        self.mask = 1 << lane;
        let name = self.name_of(region.space, region.index);
        self.stop(&rules::WRITE_TO_CONSTANT, self.they(&format!("wrote to `{}`, which is constant", shortened(&name))))
    }

    pub(crate) fn exited_too_early(&mut self, visit: Event) {
        if self.first_report(&rules::UNDEFINED_BEHAVIOR, visit.site) {
            let (who, owner) =
                (self.in_block(visit) + &self.who(visit), self.setup.grid.number_of(self.block().serial));
            let message = format!("{who} accessed the shared memory of block {owner}, which may have exited by then");
            let found = Diagnostic::new(&rules::UNDEFINED_BEHAVIOR, self.span_of(visit.site), message)
                .help("Let the cluster meet at its barrier before any block exits.");
            self.report(found, &[(visit, "accessed it"), (self.event(self.mask), "exited")]);
        }
    }

    pub(crate) fn unfinished_copy(&mut self, lane: usize, location: Location, kind: AccessKind, copy: Event) {
        let help =
            "A `cp.async` lands only when its own thread waits for it. Other threads need a barrier after that wait.";
        self.report_copy(self.event(1 << lane), &self.used_target(location, kind), copy, help);
    }

    pub(crate) fn unfinished_bulk_copy(&mut self, lane: usize, location: Location, kind: AccessKind, copy: Event) {
        let help = "A bulk copy lands only when a thread waits for its `mbarrier`, or for its group without `.read`.";
        self.report_copy(self.event(1 << lane), &self.used_target(location, kind), copy, help);
    }

    fn used_target(&self, location: Location, kind: AccessKind) -> String {
        format!("{} {} while a copy to it was under way", kind.in_the_past(), self.place(location))
    }

    pub(crate) fn bulk_source_changed(&mut self, lane: usize, source: Location, copy: Event) {
        let did = format!("wrote {} while a copy from it was under way", self.place(source));
        self.report_copy(self.event(1 << lane), &did, copy, WAIT_FOR_SOURCE);
    }

    pub(crate) fn abandoned_bulk_copy(&mut self, source: Location, copy: Event) {
        if self.first_report(&rules::UNFINISHED_COPY, copy.site) {
            let (who, place) = (self.who(copy), self.place(source));
            let message = format!("{who} started a copy from {place} that was still reading when the block ended");
            let found = self.finding(&rules::UNFINISHED_COPY, copy.site, message).help(
                "The next block may get that shared memory. Commit the copy, and wait with `cp.async.bulk.wait_group.read 0`.",
            );
            self.report(found, &[(copy, "started the copy"), (self.event(self.mask), "exited")]).is_omission = true;
        }
    }

    pub(crate) fn without_proxy_fence(&mut self, location: Location, reader: &str, write: Event) {
        if self.first_report(&rules::MISSING_FENCE, write.site) {
            let (writer, place) = (self.who(write), self.place(location));
            let message = format!("{reader} read {place}, which {writer} wrote with no `fence.proxy.async` after it");
            let found = self
                .finding(&rules::MISSING_FENCE, self.site, message)
                .related(self.span_of(write.site), format!("{writer} wrote it here"))
                .help("Let each thread run `fence.proxy.async` after its writes, before the barrier.");
            self.report(found, &[(self.event(self.mask), "read it"), (write, "wrote it")]).is_omission = true;
        }
    }

    /// `started` is the `wgmma` that still reads the location.
    pub(crate) fn unfinished_product(&mut self, lane: usize, location: Location, started: Event) {
        if self.first_report(&rules::UNFINISHED_COPY, started.site) {
            let (event, place) = (self.event(1 << lane), self.place(location));
            let message = format!("{} wrote {place} while a `wgmma` was reading it", self.who(event));
            let found = self
                .finding(&rules::UNFINISHED_COPY, event.site, message)
                .related(self.span_of(started.site), format!("{} started it here", self.who(started)))
                .help("Commit the `wgmma` and wait for its group before its matrices are written.");
            self.report(found, &[(event, ""), (started, "started the `wgmma`")]);
        }
    }

    pub(crate) fn source_changed(&mut self, lane: usize, source: Location, copy: Event) {
        let did = format!("waited for a copy of {}, which was changed in the meantime", self.place(source));
        self.report_copy(self.event(1 << lane), &did, copy, WAIT_FOR_SOURCE);
    }

    pub(crate) fn report_copy(&mut self, event: Event, did: &str, copy: Event, help: &str) {
        if self.first_report(&rules::UNFINISHED_COPY, copy.site) {
            let who = |event| if self.setup.program.is_host { "the host".into() } else { self.who(event) };
            let found = self
                .finding(&rules::UNFINISHED_COPY, event.site, format!("{} {did}", who(event)))
                .related(self.span_of(copy.site), format!("{} started the copy here", who(copy)))
                .help(help);
            self.report(found, &[(event, ""), (copy, "started the copy")]);
        }
    }
}
