target triple = "nvptx64-nvidia-cuda"
define void @f(ptr addrspace(3) %tile, ptr addrspace(1) %buffer) {
  %generic = addrspacecast ptr addrspace(3) %tile to ptr
  %cluster = addrspacecast ptr addrspace(3) %tile to ptr addrspace(7)
  %local = addrspacecast ptr addrspace(1) %buffer to ptr addrspace(5) ; warning: memory/cast-between-spaces
  %number = ptrtoint ptr addrspace(1) %buffer to i64
  %same = inttoptr i64 %number to ptr
  %other = inttoptr i64 %number to ptr addrspace(3) ; warning: memory/space-changed-as-integer
  ret void
}
; -----
target triple = "nvptx64-nvidia-cuda"
define void @f(ptr addrspace(4) %table, ptr %out) {
  %generic = addrspacecast ptr addrspace(4) %table to ptr
  %second = getelementptr i32, ptr %generic, i32 1
  %old = atomicrmw add ptr %second, i32 1 monotonic ; warning: memory/write-to-constant
  store ptr addrspace(4) %table, ptr %out
  ret void
}
; -----
; In SPIR, address space 4 is the generic one.
target triple = "spir64"
define void @f(ptr addrspace(1) %p) {
  %q = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  store i32 0, ptr addrspace(4) %q
  ret void
}
