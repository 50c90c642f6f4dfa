// Warplens does not read the tensor dialect. Its op is kept as written, with a warning,
// and everything round it is still checked.
//
// Try this: change `arith.addf` to `arith.addi`.

func.func @total(%values: tensor<?xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %total = scf.for %i = %first to %n step %step iter_args(%sum = %zero) -> (f32) {
    %x = tensor.extract %values[%i] : tensor<?xf32>
    %more = arith.addf %sum, %x : f32
    scf.yield %more : f32
  }
  return %total : f32
}
