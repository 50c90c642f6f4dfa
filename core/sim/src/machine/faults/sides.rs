//! Faults of a whole CUDA program with memory of the other side, or with memory that is gone.

use crate::machine::counts::AccessKind;
use crate::machine::frame::SLOT_GAP;
use crate::machine::locate::Region;
use crate::machine::{Machine, Outcome};
use crate::rules;
use crate::sides::{HOST_STACK, Home, Residence};
use alloc::format;
use alloc::string::String;
use warplens_base::diagnostic::{Rule, shortened};
use warplens_protocol::report::run::Ending;

const USE_SYMBOL: &str = "The host reaches such a variable with `cudaMemcpyToSymbol` and `cudaMemcpyFromSymbol`, and gets \
    its address from `cudaGetSymbolAddress`.";

impl Machine<'_> {
    pub(crate) fn residence_at(&self, address: u64) -> Option<Residence> {
        let sides = self.memory.sides.as_ref()?;
        if HOST_STACK.contains(&address) {
            Some(Residence::of(Home::Host))
        } else {
            Some(sides.of(self.memory.near(address)?))
        }
    }

    /// Of what an address points into.
    pub(super) fn object_at(&self, address: u64) -> String {
        let of_host = || {
            let mut slots = self.memory.sides.as_ref()?.host_slots.iter();
            slots.rfind(|(start, _)| start - SLOT_GAP <= address).map(|(_, name)| name.clone())
        };
        let name = if HOST_STACK.contains(&address) && !self.setup.program.is_main {
            of_host()
        } else {
            let name = |it: Region| {
                self.source_name_of(it.space, it.index).unwrap_or_else(|| self.name_of(it.space, it.index))
            };
            self.region_near(self.path.frame, address).map(name)
        };
        name.map_or_else(|| format!("{address:#x}"), |name| shortened(name.trim_start_matches('@')).into())
    }

    fn stop_at_object<T>(
        &mut self,
        rule: &'static Rule,
        message: String,
        residence: Residence,
        help: &str,
    ) -> Outcome<T> {
        let mut found = self.finding(rule, self.site, message).help(help);
        for (span, label) in [(residence.made, "it was allocated here"), (residence.freed, "it was freed here")] {
            span.into_iter().for_each(|span| found.add_related(span, label));
        }
        self.end(Ending::Faulted, found)
    }

    /// Whether the side that runs may use this lane's address.
    pub(crate) fn check_side(&mut self, lane: usize, address: u64, kind: AccessKind) -> Outcome {
        let (Some(residence), is_main) = (self.residence_at(address), self.setup.program.is_main) else {
            return Ok(());
        };
        let is_reachable = if is_main { residence.is_on_host() } else { residence.is_on_device() };
        if is_reachable && residence.freed.is_none() {
            return Ok(());
        }
        self.mask = 1 << lane;
        self.check_not_freed(address, kind)?;
        let help = match residence.home {
            Home::Symbol(_) => USE_SYMBOL,
            _ if is_main => "Copy it to the host with `cudaMemcpy`, or allocate it with `cudaMallocManaged`.",
            _ => "Give the kernel memory from `cudaMalloc` or `cudaMallocManaged`, and copy the data there.",
        };
        let did = format!("{} `{}`, which is {}", kind.in_the_past(), self.object_at(address), residence.home.words());
        let rule = if is_main { &rules::DEVICE_ADDRESS } else { &rules::HOST_ADDRESS };
        self.stop_at_object(rule, self.they(&did), residence, help)
    }

    pub(crate) fn check_not_freed(&mut self, address: u64, kind: AccessKind) -> Outcome {
        let Some(residence) = self.residence_at(address).filter(|it| it.freed.is_some()) else { return Ok(()) };
        self.use_after_free(kind.in_the_past(), address, residence)
    }

    fn use_after_free<T>(&mut self, did: &str, address: u64, residence: Residence) -> Outcome<T> {
        let (after, help) = match residence.was_reset {
            true => {
                ("`cudaDeviceReset` had freed it", "A reset ends all allocations, streams and events. Call it last.")
            }
            false => ("it was freed", "Free it only after its last use."),
        };
        let did = format!("{did} `{}` after {after}", self.object_at(address));
        self.stop_at_object(&rules::USE_AFTER_FREE, self.they(&did), residence, help)
    }

    /// `role` is what the address is to a call of the runtime.
    pub(crate) fn wrong_side<T>(&mut self, role: &str, address: u64, residence: Residence) -> Outcome<T> {
        let message = format!("{role} is `{}`, which is {}", self.object_at(address), residence.home.words());
        let help = match residence.home {
            Home::Symbol(_) => USE_SYMBOL,
            _ => "The target comes first. Each pointer must be of the side that the call names.",
        };
        self.stop_at_object(&rules::WRONG_DIRECTION, message, residence, help)
    }

    pub(crate) fn no_symbol<T>(&mut self) -> Outcome<T> {
        let message = "this symbol is no `__device__`, `__constant__` or `__managed__` variable";
        let help = "Give the variable itself, with no `&` and no quotes. For allocated memory, use `cudaMemcpy`.";
        self.stop_at_object(&rules::WRONG_DIRECTION, message.into(), Residence::default(), help)
    }

    pub(crate) fn report_lost_output(&mut self) {
        if let Some((launch, _)) = self.held_output {
            let message = "the program ended without waiting for this kernel, so a GPU may never show what it printed";
            let found = self.finding(&rules::LOST_OUTPUT, launch, message.into());
            self.report(found.help("Call `cudaDeviceSynchronize()` before the end."), &[]);
        }
    }

    /// `by` is the kind of memory that the call frees.
    pub(crate) fn bad_free<T>(&mut self, by: Home, address: u64, is_start: bool) -> Outcome<T> {
        let freer = |home| match home {
            Home::Pinned => "`cudaFreeHost`",
            Home::Device | Home::Managed => "`cudaFree`",
            _ => "`free` or `delete`",
        };
        let (residence, name) = (self.residence_at(address).unwrap_or_default(), self.object_at(address));
        if residence.was_reset {
            return self.use_after_free("freed", address, residence);
        } else if residence.freed.is_some() {
            let message = format!("the host freed `{name}` twice");
            return self.stop_at_object(&rules::USE_AFTER_FREE, message, residence, "Free it only once.");
        }
        let (what, help) = match residence.made {
            Some(_) if is_start => {
                (format!("`{name}`, which is {}", residence.home.words()), format!("Use {}.", freer(residence.home)))
            }
            _ => (
                format!("`{}`, which no allocation gave", self.shown(address)),
                "Free just the pointer that an allocation gave.".into(),
            ),
        };
        self.stop_at_object(&rules::UNDEFINED_BEHAVIOR, format!("{} is given {what}", freer(by)), residence, &help)
    }
}
