//! Seeded programs of `acc.host_data`, each with the trace that it must leave in a stand-in runtime.

use fastrand::Rng;
use libtest_mimic::Failed;
use warplens_tests::reference::Tool;

/// A value in scope, with what it is when `runtime.ll` calls the program.
#[derive(Clone)]
struct Variable {
    name: String,
    ty: &'static str,
    user: &'static str,
    /// Of its first element.
    address: u32,
    size: u32,
}

struct Program {
    rng: Rng,
    lines: Vec<String>,
    scope: Vec<Variable>,
}

pub fn agrees(opt: &Tool, seed: u64) -> Result<(), Failed> {
    let parameters = [
        ("%pointer", "!llvm.ptr", "use_pointer", 16, 0),
        ("%global", "!llvm.ptr<1>", "use_global", 32, 0),
        ("%buffer", "memref<?xi32>", "use_buffer", 64, 7),
        ("%view", "memref<?xi32, strided<[2], offset: ?>>", "use_view", 140, 5),
    ];
    let scope =
        parameters.map(|(name, ty, user, address, size)| Variable { name: name.into(), ty, user, address, size });
    let mut program = Program { rng: Rng::with_seed(seed), lines: Vec::new(), scope: scope.into() };
    parameters.iter().for_each(|(_, ty, user, ..)| program.line(format!("func.func private @{user}({ty})")));
    let parameters = parameters.map(|(name, ty, ..)| format!("{name}: {ty}")).join(", ");
    program.line(format!("func.func @run({parameters}, %true: i1, %false: i1) {{"));
    (0..3).for_each(|number| program.line(format!("%c{number} = arith.constant {number} : index")));
    let trace = program.construct(3) + &program.statements(3, true);
    program.line("return");
    program.line("}");

    let text = program.lines.join("\n");
    let printed = super::run(&super::lower_validly(opt, &text)?, include_str!("runtime.ll"))?;
    super::same_lines(&printed, &trace, &text)
}

/// Each method writes code, and gives the trace of one run through it.
impl Program {
    fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    fn statements(&mut self, depth: u32, may_branch: bool) -> String {
        let outer = self.scope.len();
        let trace = (0..self.rng.u8(1..4)).map(|_| self.statement(depth, may_branch)).collect();
        self.scope.truncate(outer);
        trace
    }

    fn statement(&mut self, depth: u32, may_branch: bool) -> String {
        let id = self.lines.len();
        match self.rng.u8(..if depth == 0 { 2 } else { 8 }) {
            1 if may_branch => {
                self.line(format!("cf.br ^next{id}"));
                self.line(format!("^next{id}:"));
                String::new()
            }
            0..=2 => {
                let index = self.rng.usize(..self.scope.len());
                self.use_of(&self.scope[index].clone())
            }
            3 => self.inside(&format!("scf.for %i{id} = %c0 to %c2 step %c1 {{"), depth).repeat(2),
            4 => {
                let holds = self.rng.bool();
                let then = self.inside(&format!("scf.if %{holds} {{"), depth);
                self.lines.pop();
                let otherwise = self.inside("} else {", depth);
                if holds { then } else { otherwise }
            }
            _ => self.construct(depth),
        }
    }

    fn inside(&mut self, head: &str, depth: u32) -> String {
        self.line(head);
        let trace = self.statements(depth - 1, false);
        self.line("}");
        trace
    }

    fn use_of(&mut self, Variable { name, ty, user, address, size }: &Variable) -> String {
        self.line(format!("func.call @{user}({name}) : ({ty}) -> ()"));
        format!("use {address} {size}\n")
    }

    fn construct(&mut self, depth: u32) -> String {
        let (condition, if_present) = ([None, Some(true), Some(false)][self.rng.usize(..3)], self.rng.bool());
        let (count, mut trace, mut devices) = (self.rng.usize(1..4), String::new(), Vec::new());
        for host in self.rng.choose_multiple(self.scope.clone(), count) {
            let (line, Variable { ty, address, .. }) = (self.lines.len() + 1, host.clone());
            let start = format!("%device{line} = ");
            self.line(format!("{start}acc.use_device varPtr({} : {ty}) varType(i32) -> {ty}", host.name));
            let (is_on_device, flags) = (condition != Some(false), if if_present { 0x80000 } else { 0 });
            if is_on_device {
                trace += &format!("lookup ;in.mlir;run;{line};{};; {address} {flags} {address}\n", start.len() + 1);
            }
            let address = if is_on_device { address + 1000 } else { address };
            devices.push(Variable { name: format!("%device{line}"), address, ..host });
        }
        let (names, types): (Vec<_>, Vec<_>) = devices.iter().map(|device| (&*device.name, device.ty)).unzip();
        let condition = condition.map(|holds| format!("if(%{holds}) ")).unwrap_or_default();
        self.line(format!("acc.host_data {condition}dataOperands({} : {}) {{", names.join(", "), types.join(", ")));
        devices.iter().for_each(|device| trace += &self.use_of(device));
        // They stay in scope after the construct.
        self.scope.extend(devices);
        trace += &self.statements(depth - 1, true);
        self.line("acc.terminator");
        self.line(if if_present { "} attributes {ifPresent}" } else { "}" });
        trace
    }
}
