gpu.module @m [#nvvm.target<
  O = 4, // error: target/opt-level
  triple = "", // error: target/empty-triple
  chip = "", // error: target/empty-chip
  link = ["a.bc", 3] // error: target/link-not-string
>] {
}
// -----
// An alias is checked once, where it is defined.
#slow = #nvvm.target<O = -1, verifyTarget = false> // error: target/opt-level
gpu.module @a [#slow] {
}
gpu.module @b [#slow] {
}
// -----
gpu.module @m [#nvvm.target<O = 0, chip = "sm_80", link = ["a.bc"], flags = {fast}>, #nvvm.target] {
}
// -----
gpu.module @m [#nvvm.target<chip = "sm_13">] { // error: target/below-minimum
}
// -----
gpu.module @m [#nvvm.target<chip = "sm90a">] { // error: target/malformed-chip
}
// -----
// MLIR does not ask whether a chip exists, but llc does.
gpu.module @m [#nvvm.target<chip = "sm_80a">] { // error: chip/unknown-chip
}
// -----
func.func private @f() attributes {target = #nvvm.target<chip = "sm_20">} // warning: target/misplaced
// -----
module attributes {gpu.targets = [#nvvm.target<chip = "sm_20">]} { // warning: target/misplaced
  llvm.func @f() {
    nvvm.cluster.wait
    llvm.return
  }
}
