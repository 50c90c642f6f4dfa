; Stands in for the OpenACC runtime: each device copy is 1000 bytes past its host's. Nothing is read from either.
@lookup.format = private constant [23 x i8] c"lookup %s %ld %ld %ld\0A\00"
@use.format = private constant [13 x i8] c"use %ld %ld\0A\00"

declare i32 @printf(ptr, ...)
declare void @run(ptr, ptr addrspace(1), ptr, ptr, i64, i64, i64, ptr, ptr, i64, i64, i64, i1, i1)

define ptr @__tgt_acc_get_deviceptr(ptr %ident, ptr %base, i64 %flags, ptr %host) {
  %field = getelementptr { i32, i32, i32, i32, ptr }, ptr %ident, i32 0, i32 4
  %place = load ptr, ptr %field
  call i32 (ptr, ...) @printf(ptr @lookup.format, ptr %place, ptr %base, i64 %flags, ptr %host)
  %device = getelementptr i8, ptr %host, i64 1000
  ret ptr %device
}

define void @use_pointer(ptr %pointer) {
  call i32 (ptr, ...) @printf(ptr @use.format, ptr %pointer, i64 0)
  ret void
}

define void @use_global(ptr addrspace(1) %pointer) {
  %generic = addrspacecast ptr addrspace(1) %pointer to ptr
  call void @use_pointer(ptr %generic)
  ret void
}

define void @use_view(ptr %allocated, ptr %aligned, i64 %offset, i64 %size, i64 %stride) {
  %first = getelementptr i32, ptr %aligned, i64 %offset
  call i32 (ptr, ...) @printf(ptr @use.format, ptr %first, i64 %size)
  ret void
}

define void @use_buffer(ptr %allocated, ptr %aligned, i64 %offset, i64 %size, i64 %stride) {
  call void @use_view(ptr %allocated, ptr %aligned, i64 %offset, i64 %size, i64 %stride)
  ret void
}

define i32 @main() {
  call void @run(ptr inttoptr (i64 16 to ptr), ptr addrspace(1) inttoptr (i64 32 to ptr addrspace(1)),
                 ptr inttoptr (i64 60 to ptr), ptr inttoptr (i64 64 to ptr), i64 0, i64 7, i64 1,
                 ptr inttoptr (i64 120 to ptr), ptr inttoptr (i64 128 to ptr), i64 3, i64 5, i64 2, i1 true, i1 false)
  ret i32 0
}
