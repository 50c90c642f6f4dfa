; warplens: --chip sm_90 --ptx 7.8
;
; One lane of the warp is elected to write the result, with inline PTX.
; llc copies the text without reading it, so only ptxas would complain.
;
; The chip has `elect`, but PTX 7.8 does not.
; Try: pick PTX 8.0, then sm_80.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @announce(ptr addrspace(1) %flag) convergent {
entry:
  %won = call i32 asm sideeffect "{ .reg .pred p; elect.sync _|p, -1; selp.b32 $0, 1, 0, p; }", "=r"() convergent
  %is.leader = icmp ne i32 %won, 0
  br i1 %is.leader, label %write, label %done

write:
  store i32 1, ptr addrspace(1) %flag
  br label %done

done:
  ret void
}
