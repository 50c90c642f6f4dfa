//! Random functions as `clang -O0` would write them, with loops, breaks, switches and convergence tokens.

use fastrand::Rng;
use std::fmt::Write;

pub const TABLE_LENGTH: usize = 4;
const VARIABLES: [&str; 5] = ["x", "y", "z", "t", "n"];

/// `@f(i32 %t, i32 %n, ptr %table)`, where `%t` stands for the thread. It calls `@meet`, which is convergent.
pub fn random_function(rng: &mut Rng) -> String {
    let mut writer = Writer { rng, slots: String::new(), code: String::new(), count: 0, counters: Vec::new() };
    writer.statements(3, "%top", None);
    writer.statements(2, "%top", None);
    let result = writer.expression(3);
    let Writer { slots, code, .. } = writer;
    let variables = VARIABLES.map(|name| {
        let start = if matches!(name, "t" | "n") { format!("%{name}") } else { "3".into() };
        format!("  %{name}.addr = alloca i32\n  store i32 {start}, ptr %{name}.addr\n")
    });
    format!(
        "define i32 @f(i32 %t, i32 %n, ptr %table) convergent {{\n  %top = call token @llvm.experimental.convergence.entry()\n\
         {}{slots}{code}  ret i32 {result}\n}}\ndeclare void @meet(i32) convergent\n",
        variables.concat()
    )
}

struct Writer<'a> {
    rng: &'a mut Rng,
    slots: String,
    code: String,
    count: usize,
    /// The slots of the enclosing loops' counters.
    counters: Vec<String>,
}

/// Where `break` and `continue` go.
type Exits<'a> = Option<[&'a str; 2]>;

impl Writer<'_> {
    fn fresh(&mut self, stem: &str) -> String {
        self.count += 1;
        format!("{stem}{}", self.count)
    }

    fn line(&mut self, text: String) {
        writeln!(self.code, "  {text}").expect("a string to grow");
    }

    fn value(&mut self, text: String) -> String {
        let name = self.fresh("%v");
        self.line(format!("{name} = {text}"));
        name
    }

    fn jump_then_open(&mut self, target: &str, next: &str) {
        self.line(format!("br label %{target}\n{next}:"));
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.rng.u8(..if depth == 0 { 4 } else { 9 }) {
            0 => self.rng.i32(-2..6).to_string(),
            1 if !self.counters.is_empty() => {
                let counter = self.counters[self.rng.usize(..self.counters.len())].clone();
                self.value(format!("load i32, ptr {counter}"))
            }
            1..4 => {
                let name = self.pick(&VARIABLES);
                self.value(format!("load i32, ptr %{name}.addr"))
            }
            4 => {
                let index = self.below(TABLE_LENGTH, depth - 1);
                let address = self.value(format!("getelementptr i32, ptr %table, i32 {index}"));
                self.value(format!("load i32, ptr {address}"))
            }
            5 => {
                let (condition, left, right) = (self.condition(), self.expression(depth - 1), self.expression(0));
                self.value(format!("select i1 {condition}, i32 {left}, i32 {right}"))
            }
            _ => {
                let (op, left, right) = (
                    self.pick(&["add", "sub", "mul", "and", "or", "xor"]),
                    self.expression(depth - 1),
                    self.expression(depth - 1),
                );
                self.value(format!("{op} i32 {left}, {right}"))
            }
        }
    }

    fn below(&mut self, bound: usize, depth: u32) -> String {
        let any = self.expression(depth);
        self.value(format!("urem i32 {any}, {bound}"))
    }

    fn condition(&mut self) -> String {
        let (predicate, left, right) = (self.pick(&["eq", "ne", "slt", "uge"]), self.below(3, 0), self.expression(0));
        self.value(format!("icmp {predicate} i32 {left}, {right}"))
    }

    fn meet(&mut self, token: &str) {
        self.count += 1;
        self.line(format!("call void @meet(i32 {}) [ \"convergencectrl\"(token {token}) ]", self.count));
    }

    fn statements(&mut self, depth: u32, token: &str, exits: Exits) {
        for _ in 0..self.rng.u8(1..4) {
            match (self.rng.u8(..if depth == 0 { 4 } else { 9 }), exits) {
                (0, _) => self.meet(token),
                (1, Some(exits)) => self.leave(token, exits),
                (1..4, _) => {
                    let (value, name) = (self.expression(2), self.pick(&VARIABLES[..3]));
                    self.line(format!("store i32 {value}, ptr %{name}.addr"));
                }
                (4 | 5, _) => self.choice(depth - 1, token, exits),
                _ => self.counted_loop(depth - 1, token),
            }
        }
    }

    fn leave(&mut self, token: &str, exits: [&str; 2]) {
        let (condition, leave, stay) = (self.condition(), self.fresh("leave"), self.fresh("stay"));
        self.line(format!("br i1 {condition}, label %{leave}, label %{stay}\n{leave}:"));
        if self.rng.bool() {
            self.meet(token);
        }
        let target = self.pick(&exits);
        self.jump_then_open(target, &stay);
    }

    /// An `if`, or a `switch` whose first case may fall through.
    fn choice(&mut self, depth: u32, token: &str, exits: Exits) {
        let [first, second, join] = ["first", "second", "join"].map(|stem| self.fresh(stem));
        let branch = match self.rng.bool() {
            true => format!("br i1 {}, label %{first}, label %{second}", self.condition()),
            false => format!(
                "switch i32 {}, label %{join} [ i32 0, label %{first} i32 1, label %{second} i32 2, label %{first} ]",
                self.below(4, 1)
            ),
        };
        self.line(format!("{branch}\n{first}:"));
        self.statements(depth, token, exits);
        let after_first = self.pick(&[&join, &join, &second]);
        self.jump_then_open(after_first, &second);
        self.statements(depth, token, exits);
        self.jump_then_open(&join, &join);
    }

    fn counted_loop(&mut self, depth: u32, parent: &str) {
        let [counter, token, head, body, step, done] =
            ["%i", "%round", "head", "body", "step", "done"].map(|stem| self.fresh(stem));
        self.slots += &format!("  {counter} = alloca i32\n");
        let bound = self.below(4, 0);
        self.line(format!("store i32 0, ptr {counter}"));
        self.jump_then_open(&head, &head);
        self.line(format!(
            "{token} = call token @llvm.experimental.convergence.loop() [ \"convergencectrl\"(token {parent}) ]"
        ));
        let index = self.value(format!("load i32, ptr {counter}"));
        let more = self.value(format!("icmp ult i32 {index}, {bound}"));
        self.line(format!("br i1 {more}, label %{body}, label %{done}\n{body}:"));
        self.counters.push(counter.clone());
        self.statements(depth, &token, Some([&done, &step]));
        self.counters.pop();
        self.jump_then_open(&step, &step);
        let next = self.value(format!("add i32 {index}, 1"));
        self.line(format!("store i32 {next}, ptr {counter}"));
        self.jump_then_open(&head, &done);
    }
}
