// Open Run to see which address each call gets, and what is on the device at each step.
//
//   #pragma acc data copy(halo[0:n])
//   {
//     #pragma acc host_data use_device(halo, flags) if(gpu_aware) if_present
//     send(halo, flags);
//   }
//
// `halo` is mapped and `flags` is not, so the call gets one address of each kind. Make
// %gpu_aware false and both are the host's. Take `ifPresent` away and `flags` is a fault.
// warplens: run --arg f32[0..8] --arg i32[1,0] --arg 8 --arg true
func.func private @send(!llvm.ptr, !llvm.ptr)

func.func @exchange(%halo: !llvm.ptr, %flags: !llvm.ptr, %n: index, %gpu_aware: i1) {
  %all = acc.bounds extent(%n : index)
  %copy = acc.copyin varPtr(%halo : !llvm.ptr) varType(f32) bounds(%all) -> !llvm.ptr
      {dataClause = #acc<data_clause acc_copy>, name = "halo"}
  acc.data dataOperands(%copy : !llvm.ptr) {
    %h = acc.use_device varPtr(%halo : !llvm.ptr) varType(f32) -> !llvm.ptr
    %f = acc.use_device varPtr(%flags : !llvm.ptr) varType(i32) -> !llvm.ptr
    acc.host_data if(%gpu_aware) dataOperands(%h, %f : !llvm.ptr, !llvm.ptr) {
      func.call @send(%h, %f) : (!llvm.ptr, !llvm.ptr) -> ()
      acc.terminator
    } attributes {ifPresent}
    acc.terminator
  }
  acc.copyout accPtr(%copy : !llvm.ptr) bounds(%all) to varPtr(%halo : !llvm.ptr) varType(f32)
      {dataClause = #acc<data_clause acc_copy>}
  return
}
