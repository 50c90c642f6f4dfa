; warplens: run --block 32 --arg f32[0;2048] --arg 32
; tile[tid * stride] = tid;  out[tid * stride] = tile[tid * stride];
; Shared memory has 32 banks, each 4 bytes wide. With a stride of 32 all lanes hit
; one bank, and take turns. Counts shows that, and the scattered global store.
; Try this: give %stride the value 33, which mends the banks, and then 1.
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [2048 x float] undef

define ptx_kernel void @column(ptr %out, i32 %stride) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %index = mul i32 %tid, %stride
  %cell = getelementptr float, ptr addrspace(3) @tile, i32 %index
  %number = uitofp i32 %tid to float
  store float %number, ptr addrspace(3) %cell
  %value = load float, ptr addrspace(3) %cell
  %at = getelementptr float, ptr %out, i32 %index
  store float %value, ptr %at
  ret void
}
