//! The steps that move values: through calls, phis, memory and other threads.

use crate::kernel::{Kernel, THREADS, Type, int};
use warplens_tests::programs::random_function;

const BARRIER: &str = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)";

impl Kernel {
    pub fn plumbing(&mut self) -> (Type, String) {
        let ty = loop {
            let ty = if self.rng.bool() { self.integer_type() } else { self.float_type() };
            // llc passes an `i7` in a struct and vectors of `i1` past the end of their room, and cannot pass an `i96`.
            if ty == int(1) || ty.bits.is_multiple_of(8) && (ty.bits <= 64 || ty.bits == 128) {
                break ty;
            }
        };
        match self.rng.u8(..9) {
            0 | 1 => (ty, self.through_call(ty)),
            2 => (ty, self.through_phis(ty)),
            3 => (ty, self.through_shared_memory(ty)),
            4 => (int(64), self.through_bytes()),
            5 => (int(64), self.through_globals()),
            6 if !self.top_level.contains("@meet") => (int(32), self.through_branches()),
            7 if self.chip >= 70 => (int(32), self.through_warp()),
            _ => (int(64), self.through_atomics()),
        }
    }

    fn stack_slot(&mut self, ty: &str, align: u32) -> String {
        let name = self.name('%');
        self.slots += &format!("{name} = alloca {ty}, align {align}\n");
        name
    }

    /// As itself, in a struct, or behind a `byval` pointer, and directly or not.
    fn through_call(&mut self, ty: Type) -> String {
        let (function, pair) = (self.name('@').replace('.', "_"), format!("{{i8, [2 x {ty}]}}"));
        let (a, b, choice, sign) = (self.value(ty), self.value(ty), self.value(int(8)), self.pick(&["", "signext"]));
        let parameters = |[a, whole, copy, choice]: [&str; 4]| {
            format!("{ty} {a}, {pair} {whole}, ptr byval({pair}) align 32 {copy}, i8 {sign} {choice}")
        };
        self.top_level += &format!(
            "define {pair} {function}({}) noinline {{\n%copy = load {pair}, ptr %p\n%odd = icmp slt i8 %choice, 0\n\
             %changed = insertvalue {pair} %copy, {ty} %a, 1, 1\nstore {pair} %changed, ptr %p\n\
             %r = select i1 %odd, {pair} %changed, {pair} %whole\nret {pair} %r\n}}\n",
            parameters(["%a", "%whole", "%p", "%choice"])
        );
        let (whole, copy) =
            (self.define(format!("insertvalue {pair} zeroinitializer, {ty} {b}, 1, 1")), self.stack_slot(&pair, 32));
        self.line(format!("store {pair} {whole}, ptr {copy}"));
        let is_there = self.define(format!("icmp ult i32 %t, {THREADS}"));
        let callee = if self.rng.bool() {
            function
        } else {
            self.define(format!("select i1 {is_there}, ptr {function}, ptr null"))
        };
        let result = self.define(format!("call {pair} {callee}({})", parameters([&a, &whole, &copy, &choice])));
        self.define(format!("extractvalue {pair} {result}, 1, 1"))
    }

    /// Two phis that trade places, and one of them is read after the loop.
    fn through_phis(&mut self, ty: Type) -> String {
        let (a, b, [before, head, done, x, y, turn, next]) =
            (self.value(ty), self.value(ty), [(); 7].map(|()| self.name('%')));
        self.line(format!(
            "br label {before}\n{}:\nbr label {head}\n{}:\n{x} = phi {ty} [{a}, {before}], [{y}, {head}]\n\
             {y} = phi {ty} [{b}, {before}], [{x}, {head}]\n{turn} = phi i32 [%t, {before}], [{next}, {head}]\n\
             {next} = lshr i32 {turn}, 1",
            &before[1..],
            &head[1..]
        ));
        let (kept, goes_on) = (self.define(format!("freeze {ty} {x}")), self.define(format!("icmp ne i32 {turn}, 0")));
        self.line(format!("br i1 {goes_on}, label {head}, label {done}\n{}:", &done[1..]));
        kept
    }

    fn through_shared_memory(&mut self, ty: Type) -> String {
        let (array, value, other) = (self.name('@'), self.value(ty), self.define("xor i32 %t, 33".into()));
        self.top_level += &format!("{array} = internal addrspace(3) global [{THREADS} x {ty}] undef\n");
        let mine = self.define(format!("getelementptr {ty}, ptr addrspace(3) {array}, i32 %t"));
        self.line(format!("store {ty} {value}, ptr addrspace(3) {mine}\n{BARRIER}"));
        let theirs = self
            .define(format!("getelementptr {ty}, ptr addrspacecast (ptr addrspace(3) {array} to ptr), i32 {other}"));
        self.define(format!("load {ty}, ptr {theirs}"))
    }

    fn through_bytes(&mut self) -> String {
        let (bytes, fill) = (self.stack_slot("[256 x i8]", 8), self.value(int(8)));
        self.line(format!("call void @llvm.memset(ptr align 8 {bytes}, i8 {fill}, i64 256, i1 false)"));
        let place = |kernel: &mut Self| {
            let (offset, align) = kernel.pick(&[(0, 8), (8, 8), (3, 1), (6, 2), (12, 4)]);
            (kernel.define(format!("getelementptr i8, ptr {bytes}, i32 {offset}")), align)
        };
        let lengths = ["%t", "5", "24", "100", "200"];
        let ((to, align), length) = (place(self), self.pick(&lengths));
        self.line(format!(
            "call void @llvm.memcpy(ptr align {align} {to}, ptr addrspace(1) align 8 %in, i32 {length}, i1 false)"
        ));
        let ((to, align), (from, from_align), length) = (place(self), place(self), self.pick(&lengths));
        self.line(format!(
            "call void @llvm.memmove(ptr align {align} {to}, ptr align {from_align} {from}, i32 {length}, i1 false)"
        ));
        let offset = self.define("mul i32 %t, 3".into());
        let address = self.define(format!("getelementptr i8, ptr {bytes}, i32 {offset}"));
        self.define(format!("load i64, ptr {address}, align 1"))
    }

    /// The first global names the second, which must then come first.
    fn through_globals(&mut self) -> String {
        let (link, table, space, [a, b, c]) =
            (self.name('@'), self.name('@'), self.pick(&[1, 4]), [(); 3].map(|()| self.rng.i16(..)));
        self.top_level += &format!(
            "{link} = internal addrspace(1) global {{i8, ptr}} {{i8 1, ptr getelementptr (i16, ptr addrspacecast (ptr addrspace({space}) {table} to ptr), i32 1)}}\n\
             {table} = internal addrspace({space}) constant <{{[3 x i16], float, i8, double}}> <{{[3 x i16] [i16 {a}, i16 {b}, i16 {c}], float -2.5, i8 7, double 0.1}}>, align 8\n"
        );
        let start = self
            .define(format!("load volatile ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) {link}, i32 8)"));
        let offset = self.define("urem i32 %t, 10".into());
        let address = self.define(format!("getelementptr i8, ptr {start}, i32 {offset}"));
        self.define(format!("load i64, ptr {address}, align 1"))
    }

    fn through_branches(&mut self) -> String {
        let function = random_function(&mut self.rng);
        self.top_level += &function
            .replace("declare void @meet(i32) convergent", "define void @meet(i32 %n) convergent { ret void }");
        let (n, table) = (self.value(int(32)), self.define("addrspacecast ptr addrspace(1) %in to ptr".into()));
        self.define(format!("call i32 @f(i32 %t, i32 {n}, ptr {table})"))
    }

    fn through_warp(&mut self) -> String {
        let (value, flag, distance) = (self.value(int(32)), self.value(int(1)), self.rng.u8(..32));
        let text = match self.pick(&["bfly", "down", "ballot", "asm"]) {
            "ballot" => format!("call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 {flag})"),
            "asm" => format!(
                "call i32 asm \"shfl.sync.bfly.b32 $0, $1, $2, 31, -1;\", \"=r,r,n\"(i32 {value}, i32 {distance}) convergent"
            ),
            mode => format!("call i32 @llvm.nvvm.shfl.sync.{mode}.i32(i32 -1, i32 {value}, i32 {distance}, i32 31)"),
        };
        self.define(text)
    }

    /// On one part of a word of the thread's own. The result mixes what was there with the whole word afterwards.
    fn through_atomics(&mut self) -> String {
        let ty = if self.rng.bool() { self.float_type().lane() } else { int(self.pick(&[8, 16, 32, 32, 64])) };
        let (array, start, [first, second]) = (self.name('@'), self.value(int(64)), [(); 2].map(|()| self.small(ty)));
        self.top_level +=
            &format!("{array} = internal addrspace(1) global [{THREADS} x i64] zeroinitializer, align 8\n");
        let word = self.define(format!("getelementptr i64, ptr addrspace(1) {array}, i32 %t"));
        let index = self.rng.u32(..64 / ty.bits);
        let part = self.define(format!("getelementptr {ty}, ptr addrspace(1) {word}, i32 {index}"));
        self.line(format!("store i64 {start}, ptr addrspace(1) {word}\nstore atomic {ty} {first}, ptr addrspace(1) {part} monotonic, align {}", ty.bits / 8));
        let on_integers = [
            "xchg",
            "add",
            "sub",
            "and",
            "nand",
            "or",
            "xor",
            "max",
            "min",
            "umax",
            "umin",
            "uinc_wrap",
            "udec_wrap",
            "cas",
            "cas",
        ];
        let (op, ordering) = (
            self.pick(if ty.float.is_some() { &["fadd", "fsub", "xchg"] } else { &on_integers }),
            self.pick(&["monotonic", "seq_cst"]),
        );
        let old = if op == "cas" {
            let expected = if self.rng.bool() { first } else { self.value(ty) };
            let pair = self.define(format!(
                "cmpxchg ptr addrspace(1) {part}, {ty} {expected}, {ty} {second} {ordering} monotonic"
            ));
            self.define(format!("extractvalue {{{ty}, i1}} {pair}, 0"))
        } else {
            self.define(format!("atomicrmw {op} ptr addrspace(1) {part}, {ty} {second} {ordering}"))
        };
        let old = self.define(format!("bitcast {ty} {old} to i{}", ty.bits));
        let old = if ty.bits < 64 { self.define(format!("zext i{} {old} to i64", ty.bits)) } else { old };
        let (after, scaled) =
            (self.define(format!("load i64, ptr addrspace(1) {word}")), self.define(format!("mul i64 {old}, 3")));
        self.define(format!("add i64 {after}, {scaled}"))
    }

    /// A float is neither a NaN nor subnormal, which atomics may treat their own way.
    fn small(&mut self, ty: Type) -> String {
        let whole = self.value(if ty.float.is_some() { int(8) } else { ty });
        if ty.float.is_some() { self.define(format!("sitofp i8 {whole} to {ty}")) } else { whole }
    }
}
