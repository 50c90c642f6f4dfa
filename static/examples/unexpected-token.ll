; warplens: --chip sm_80
; The threads that have a result find out who else has one. An anchor takes whichever
; threads are there, so it cannot be tied to the launch.
; Try this: remove the anchor's bundle.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @compact(ptr %out, i1 %keep) convergent {
entry:
  %launch = call token @llvm.experimental.convergence.entry()
  br i1 %keep, label %append, label %done

append:
  %here = call token @llvm.experimental.convergence.anchor()
             [ "convergencectrl"(token %launch) ]
  %peers = call i32 @llvm.nvvm.activemask()
             [ "convergencectrl"(token %here) ]
  store i32 %peers, ptr %out
  br label %done

done:
  ret void
}
