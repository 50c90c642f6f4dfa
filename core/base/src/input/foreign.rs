//! What people take for IR that can be pasted, and how to get that from it.

use super::is_blank;
use super::rules::OTHER_FORMAT;
use crate::diagnostic::{Diagnostic, Span};
use alloc::format;

/// A format that is recognized only to say that it is not read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Foreign {
    /// LLVM's binary form, bare or in its wrapper.
    Bitcode,
    /// MLIR's binary form.
    MlirBytecode,
    /// An ELF file, such as a cubin.
    MachineCode,
    /// Source code in CUDA C or C++.
    Cuda,
}

/// As [`decode`](super::decode) gives them, and as an editor shows them.
const MAGIC: [(&str, Foreign); 8] = [
    ("BC\\C0", Foreign::Bitcode),
    ("BC\u{c0}", Foreign::Bitcode),
    ("BC\u{fffd}", Foreign::Bitcode),
    ("\\DE\\C0\x17\x0b", Foreign::Bitcode),
    ("ML\\EFR", Foreign::MlirBytecode),
    ("ML\u{ef}R", Foreign::MlirBytecode),
    ("ML\u{fffd}R", Foreign::MlirBytecode),
    ("\x7fELF", Foreign::MachineCode),
];

/// No text in a language that is read can start with one of these.
const CUDA_WORDS: &str = "#include #define #pragma #if #ifdef #ifndef __global__ __device__ __host__ __shared__ __constant__ \
    __forceinline__ template typedef using namespace struct class static inline const constexpr void int float double";

macro_rules! with_clang {
    ($words:literal) => {
        concat!($words, " `clang++ --cuda-device-only --cuda-gpu-arch=sm_80 -O1 -S -emit-llvm kernel.cu -o kernel.ll`.")
    };
}

impl Foreign {
    /// By the magic number at the start.
    pub fn of_binary(text: &str) -> Option<Self> {
        MAGIC.into_iter().find(|(magic, _)| text.starts_with(magic)).map(|(_, format)| format)
    }

    /// With the word that gives it away.
    pub fn of(text: &str) -> Option<(Self, Span)> {
        if let Some(format) = Self::of_binary(text) {
            return Some((format, Span::new(0, 1)));
        }
        let code = after_comments(text);
        let length = code.find(|it: char| !it.is_alphanumeric() && !"#._$-".contains(it)).unwrap_or(code.len());
        let (word, rest) = (&code[..length], code[length..].trim_start());
        // An alias of MLIR, or a label.
        if rest.starts_with(['=', ':']) {
            return None;
        }
        let is_cuda = CUDA_WORDS.split(' ').any(|it| it == word) || (word == "extern" && rest.starts_with(['"', '_']));
        is_cuda.then(|| (Self::Cuda, Span::of(word, text)))
    }

    /// To follow "this is".
    pub fn name(self) -> &'static str {
        match self {
            Self::Bitcode => "LLVM bitcode",
            Self::MlirBytecode => "MLIR bytecode",
            Self::MachineCode => "a compiled program or a cubin",
            Self::Cuda => "CUDA C",
        }
    }

    /// A sentence with the command that gives text which can be read.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Bitcode => "Turn it into text with `llvm-dis kernel.bc -o kernel.ll`.",
            Self::MlirBytecode => "Turn it into text with `mlir-opt kernel.mlirbc -o kernel.mlir`.",
            Self::Cuda => with_clang!("Choose the language `cuda`, or compile it to LLVM IR with"),
            Self::MachineCode => with_clang!("No tool turns it back into IR. Compile its source with"),
        }
    }

    /// The error, with the advice as its help.
    pub fn diagnostic(self, span: Span) -> Diagnostic {
        let instead = if self == Self::Cuda { "it was not given to Clang" } else { "Warplens reads only text" };
        let message = format!("this is {}, and {instead}", self.name());
        Diagnostic::new(&OTHER_FORMAT, span, message).help(self.advice())
    }
}

/// The text from its first word on, past blanks and C's two kinds of comment.
pub fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_blank);
        let end = if text.starts_with("//") {
            "\n"
        } else if text.starts_with("/*") {
            "*/"
        } else {
            return text;
        };
        text = text[2..].split_once(end).map_or(&text[text.len()..], |(_, rest)| rest);
    }
}
