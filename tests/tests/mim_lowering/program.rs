//! Wraps the body of a kernel in a program, and runs what it is lowered to.

use warplens_core::request::{Language, Stage};
use warplens_tests::reference::Tool;
use warplens_tests::{in_language, lower};

pub const TOKENS: &str = "m1: gpu.GlobalM, m3: gpu.SharedM, m4: gpu.ConstM, m5: gpu.LocalM";
pub const RETURN: &str = "return: Cn [gpu.GlobalM, gpu.SharedM, gpu.ConstM, gpu.LocalM]";
pub const END: &str = "return (m1, m3, m4, m5)";

/// A kernel with the parameters `group`, `item`, `dynamic` and `out`.
#[derive(Clone)]
pub struct Program {
    pub groups: u32,
    pub items: u32,
    /// What `out` points to.
    pub output: String,
    pub declarations: String,
    pub body: String,
}

impl Program {
    /// One group, with an `I32` of output for each item.
    pub fn new(items: u32, declarations: &str, body: &str) -> Self {
        Self {
            groups: 1,
            items,
            output: format!("«{items}; I32»"),
            declarations: declarations.into(),
            body: body.into(),
        }
    }

    pub fn text(&self) -> String {
        let Self { groups, items, output, declarations, body } = self;
        format!(
            "plugin core; plugin gpu; plugin mem; use core.ops.u.w;
{declarations}
con kernel ({TOKENS}, group: Idx {groups}, item: Idx {items},
            dynamic: gpu.SharedPtr «{items}; I32», out: gpu.GlobalPtr {output}, {RETURN}) =
{body};
extern fun main (m0: mem.M 0): [mem.M 0, I32] =
    let (m0, m1, m4) = gpu.init m0;
    let (m1, out) = gpu.alloc.block {output} m1;
    ret (m0, m1, m4) = gpu.launch ({groups}, {items}, gpu.default_stream, tt, «{items}; I32») kernel out $ (m0, m1, m4);
    return (gpu.deinit (m0, m1, m4), 0I32);
"
        )
    }

    /// The first words of `out` after each thread has run, one at a time.
    ///
    /// With a barrier all run twice, so that what is read after it has been written by all.
    pub fn run(&self, lli: &Tool, words: usize) -> Result<Vec<u32>, String> {
        let module = lowered(&self.text())?;
        accepted(&module)?;
        let rounds = if module.contains("barrier") { 2 } else { 1 };
        let is_kept =
            |line: &&str| !(line.starts_with("target ") || line.starts_with("declare") && line.contains("@llvm."));
        let module = module.lines().filter(is_kept).collect::<Vec<_>>().join("\n");
        let module = (module.replace("ptx_kernel ", "").replace("@llvm.nvvm.", "@"))
            .replace("external addrspace(3) global [0 x i8]", "addrspace(3) global [1024 x i8] undef");
        let threads =
            (0..rounds).flat_map(|_| 0..self.groups).flat_map(|group| (0..self.items).map(move |item| (group, item)));
        let calls: String = threads
            .map(|(group, item)| {
                format!("store i32 {group}, ptr @group\nstore i32 {item}, ptr @item\ncall void @kernel(ptr addrspace(1) @out)\n")
            })
            .collect();
        let driver = format!(
            r#"{module}
@group = global i32 0
@item = global i32 0
@out = addrspace(1) global [{words} x i32] zeroinitializer, align 8
@format = constant [4 x i8] c"%u \00"
declare i32 @printf(ptr, ...)
define i32 @read.ptx.sreg.ctaid.x() {{ %x = load i32, ptr @group  ret i32 %x }}
define i32 @read.ptx.sreg.tid.x() {{ %x = load i32, ptr @item  ret i32 %x }}
define void @barrier.cta.sync.aligned.all(i32) {{ ret void }}
define i32 @main() {{
entry:
  {calls}
  br label %print
print:
  %i = phi i64 [0, %entry], [%next, %print]
  %at = getelementptr i32, ptr addrspace(1) @out, i64 %i
  %word = load i32, ptr addrspace(1) %at
  call i32 (ptr, ...) @printf(ptr @format, i32 %word)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, {words}
  br i1 %more, label %print, label %done
done:
  ret i32 0
}}"#
        );
        let printed = lli.output(&["-O0"], &driver)?;
        Ok(printed.split_whitespace().map(|word| word.parse().expect("a number")).collect())
    }
}

pub fn lowered(text: &str) -> Result<String, String> {
    lower(text, Stage::Kernels, in_language(Language::Mim))
}

pub fn accepted(module: &str) -> Result<(), String> {
    Tool::find("opt")?.output(&["-passes=verify", "-disable-output"], module)?;
    Tool::find("llc")?.output(&["-mcpu=sm_75", "-O0", "-o", "-"], module).map(drop)
}
