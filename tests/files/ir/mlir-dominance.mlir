%twice = arith.addi %one, %one : i32
%one = arith.constant 1 : i32

func.func @br() {
  cf.br ^first
^second:
  cf.assert %x, "set"
  return
^first:
  %x = arith.constant true
  cf.br ^second
^never:
  return
}

func.func @andi() {
  return
^never:
  %x = arith.andi %x, %x : i1
  return
}

// -----

func.func @f() {
  %twice = arith.index_cast %one : i32 to index // error: ir/dominance
  %one = arith.constant 1 : i32
  return
}

// -----

func.func @f(%x: i32) {
  %sum = arith.addi %sum, %x : i32 // error: ir/dominance
  return
}

// -----

func.func @f(%c: i1) {
  %r = scf.if %c -> i1 {
    scf.yield %r : i1 // error: ir/dominance
  } else {
    scf.yield %c : i1
  }
  return
}

// -----

func.func @f(%c: i1) {
  cf.cond_br %c, ^then, ^join
^then:
  %x = arith.constant true
  cf.br ^join
^join:
  cf.assert %x, "set" // error: ir/dominance
  return
}

// -----

func.func @f(%c: i1) {
  cf.cond_br %c, ^then(%c : i1), ^join
^then(%x: i1):
  cf.br ^join
^join:
  scf.if %c {
    cf.assert %x, "set" // error: ir/dominance
  }
  return
}

// -----

func.func @f(%c: i1) {
  cf.assert %x, "set" // error: ir/dominance
  scf.if %c {
    %x = arith.constant true
  }
  return
}

// -----

func.func @f(%c: i1) {
  return
^never:
  scf.if %c {
    cf.assert %x, "set" // error: ir/dominance
  }
  %x = arith.constant true
  return
}

// -----

%x = arith.constant true
func.func @f() {
  scf.execute_region {
    cf.assert %x, "set" // error: ir/isolation
    scf.yield
  }
  return
}

// -----

%x = arith.constant true
module {
  cf.assert %x, "set" // error: ir/isolation
}
