; A variable counts even if nothing uses it.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@small = addrspace(4) global i32 0
@table = internal addrspace(4) global [65533 x i8] zeroinitializer ; error: chip/over-limit
define ptx_kernel void @k() {
  ret void
}
; -----
; It is full.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@small = addrspace(4) global i32 0
@table = internal addrspace(4) global [65532 x i8] zeroinitializer
define ptx_kernel void @k() {
  ret void
}
; -----
; llc drops a private one that nothing names,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@table = private addrspace(4) constant [70000 x i8] zeroinitializer
define ptx_kernel void @k() {
  ret void
}
; -----
; but not one that is read,
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@table = private addrspace(4) constant [70000 x i8] zeroinitializer ; error: chip/over-limit
define ptx_kernel void @k(ptr %out, i32 %index) {
  %slot = getelementptr i8, ptr addrspace(4) @table, i32 %index
  %byte = load volatile i8, ptr addrspace(4) %slot
  store i8 %byte, ptr %out
  ret void
}
; -----
; nor one that is to be kept.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@table = private addrspace(4) constant [70000 x i8] zeroinitializer ; error: chip/over-limit
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @table to ptr)], section "llvm.metadata"
define ptx_kernel void @k() {
  ret void
}
; -----
; What is only declared takes its room too.
; warplens: --chip sm_80
target triple = "nvptx64-nvidia-cuda"
@table = external addrspace(4) global [20000 x float] ; error: chip/over-limit
define ptx_kernel void @k() {
  ret void
}
