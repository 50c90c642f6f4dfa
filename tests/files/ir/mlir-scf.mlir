func.func @for(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> f32 {
    scf.yield %sum : f32
  }
  return
}

func.func @if(%c: i1, %x: f32) {
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  return
}

func.func @while(%c: i1, %x: f32) {
  %r = scf.while (%a = %x) : (f32) -> i1 {
    scf.condition(%c) %c : i1
  } do {
  ^bb0(%b: i1):
    scf.yield %x : f32
  }
  return
}

func.func @execute_region(%x: f32) {
  %r = scf.execute_region -> f32 {
    cf.br ^next
  ^next:
    scf.yield %x : f32
  }
  return
}

func.func @index_switch(%n: index) {
  %r = scf.index_switch %n -> index
  case 1 {
    scf.yield %n : index
  }
  default {
    scf.yield %n : index
  }
  return
}

func.func @parallel(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

func.func @forall(%n: index) {
  scf.forall (%i, %j) in (%n, 4) {
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  return
}

func.func @alloca_scope(%x: f32) {
  %r = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %x : f32
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> f32 {
    scf.yield %i : index // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> f32 { // error: ir/terminator
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    scf.yield %i : index // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f(%n: index) {
  "scf.for"(%n, %n, %n) ({ // error: ir/type-mismatch
  ^bb0(%i: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    ub.unreachable // error: ir/terminator
  }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  %r = scf.if %c -> f32 { // error: ir/region
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %c : i1 // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  %r = scf.while (%a = %x) : (f32) -> i1 {
    scf.condition(%c) %a : f32 // error: ir/type-mismatch
  } do {
  ^bb0(%b: i1):
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  %r = scf.while (%a = %x) : (f32) -> i1 {
    scf.condition(%c) %c : i1
  } do {
  ^bb0(%b: i1):
    scf.yield %b : i1 // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  %r = scf.while : () -> i1 { // error: ir/type-mismatch
    scf.condition(%c) %c : i1
  } do {
  ^bb0(%b: f32):
    scf.yield
  }
  return
}

// -----

func.func @f() {
  scf.while : () -> () {
    scf.yield // error: ir/terminator
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%x: f32) {
  %r = scf.execute_region -> f32 {
    cf.br ^next
  ^next:
    scf.yield // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f() {
  scf.execute_region {} // error: ir/region
  return
}

// -----

func.func @f(%n: index) {
  scf.index_switch %n // error: ir/op-rule
  case 1 {
    scf.yield
  }
  case 1 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %i : index // error: ir/type-mismatch
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) { // error: ir/type-mismatch
    ^bb0(%a: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  scf.parallel (%i) = (%n) to (%n) step (%zero) { // error: ir/op-rule
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.forall (%i, %j) in (%n, 4) { // error: ir/op-rule
  } {mapping = [#gpu.thread<x>]}
  return
}

// -----

func.func @f(%n: index) {
  scf.forall (%i) in (%n) { // error: ir/attribute
  } {mapping = [#gpu<dim x>]}
  return
}

// -----

func.func @f(%n: index) {
  scf.forall (%i) in (%n) {
    scf.forall.in_parallel {
      %zero = arith.constant 0 : index // error: ir/region
    }
  }
  return
}

// -----

func.func @f(%x: f32) {
  %r = memref.alloca_scope -> i32 {
    memref.alloca_scope.return %x : f32 // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f(%x: f32) {
  acc.parallel {
    acc.yield %x : f32 // error: ir/type-mismatch
  }
  return
}

// -----

func.func @f(%n: index) {
  %r = acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) { // error: ir/region
    acc.yield %i : index
  } (index) attributes {independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @misspelt(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> f32 {
    scf.yeild %sum : f32 // error: syntax/unknown-op
  }
  return
}
