func.func @f(%g: !ptr.ptr<#nvvm.memory_space<global>>, %l: !ptr.ptr<#llvm.address_space<1>>, %any: !ptr.ptr<#ptr.generic_space>, %i: i32, %m: vector<4xi1>, %v: vector<4xf32>, %ps: vector<4x!ptr.ptr<#llvm.address_space<1>>>, %a: memref<f32, #ptr.generic_space>, %o: vector<2xi32>) {
  %r0 = ptr.load %g : !ptr.ptr<#nvvm.memory_space<global>> -> i24
  %r1 = ptr.load %g : !ptr.ptr<#nvvm.memory_space<global>> -> !ptr.ptr<#llvm.address_space<1>>
  %r2 = ptr.load %any atomic acquire alignment = 8 : !ptr.ptr<#ptr.generic_space> -> index
  ptr.store %i, %g atomic release alignment = 4 : i32, !ptr.ptr<#nvvm.memory_space<global>>
  %r4 = ptr.masked_load %l, %m, %v alignment = 4 : !ptr.ptr<#llvm.address_space<1>> -> vector<4xf32>
  %r5 = ptr.gather %ps, %m, %v : vector<4x!ptr.ptr<#llvm.address_space<1>>> -> vector<4xf32>
  %r6 = ptr.to_ptr %a : memref<f32, #ptr.generic_space> -> !ptr.ptr<#ptr.generic_space>
  %r7 = ptr.ptr_add %l, %o : !ptr.ptr<#llvm.address_space<1>>, vector<2xi32>
  return
}

// -----

func.func @f(%g: !ptr.ptr<#nvvm.memory_space<global>>) {
  %r = ptr.load %g : !ptr.ptr<#nvvm.memory_space<global>> -> si32 // error: memory/invalid-type
  return
}

// -----

func.func @f(%g: !ptr.ptr<#nvvm.memory_space<global>>) {
  %r = ptr.load %g : !ptr.ptr<#nvvm.memory_space<global>> -> f8E5M2 // error: memory/invalid-type
  return
}

// -----

func.func @f(%g: !ptr.ptr<#nvvm.memory_space<global>>) {
  %r = ptr.load %g : !ptr.ptr<#nvvm.memory_space<global>> -> !ptr.ptr<#ptr.generic_space> // error: memory/invalid-type
  return
}

// -----

func.func @f(%g: !ptr.ptr<#nvvm.memory_space<global>>) {
  %r = ptr.load %g : !ptr.ptr<#nvvm.memory_space<global>> -> !llvm.struct<"s", opaque> // error: memory/invalid-type
  return
}

// -----

func.func @f(%l: !ptr.ptr<#llvm.address_space<1>>, %n: index) {
  ptr.store %n, %l : index, !ptr.ptr<#llvm.address_space<1>> // error: memory/invalid-type
  return
}

// -----

func.func @f(%g: !ptr.ptr<#nvvm.memory_space<global>>) {
  %r = ptr.load %g atomic monotonic alignment = 16 : !ptr.ptr<#nvvm.memory_space<global>> -> f80 // error: memory/invalid-atomic
  return
}

// -----

func.func @f(%l: !ptr.ptr<#llvm.address_space<1>>, %v: vector<4xf32>) {
  ptr.store %v, %l atomic monotonic alignment = 16 : vector<4xf32>, !ptr.ptr<#llvm.address_space<1>> // error: memory/invalid-atomic
  return
}

// -----

func.func @f(%any: !ptr.ptr<#ptr.generic_space>) {
  %r = ptr.load %any atomic monotonic : !ptr.ptr<#ptr.generic_space> -> i32 // error: memory/invalid-atomic
  return
}

// -----

func.func @f(%any: !ptr.ptr<#ptr.generic_space>) {
  %r = ptr.load %any atomic release alignment = 4 : !ptr.ptr<#ptr.generic_space> -> i32 // error: memory/invalid-atomic
  return
}

// -----

func.func @f(%any: !ptr.ptr<#ptr.generic_space>, %i: i32) {
  ptr.store %i, %any atomic acq_rel alignment = 4 : i32, !ptr.ptr<#ptr.generic_space> // error: memory/invalid-atomic
  return
}

// -----

func.func @f(%any: !ptr.ptr<#ptr.generic_space>) {
  %r = ptr.load %any alignment = 3 : !ptr.ptr<#ptr.generic_space> -> i32 // error: ir/alignment
  return
}

// -----

func.func @f(%l: !ptr.ptr<#llvm.address_space<1>>, %mm: tensor<4xi1>, %vv: tensor<4xf32>) {
  %r = ptr.masked_load %l, %mm, %vv : !ptr.ptr<#llvm.address_space<1>> -> tensor<4xf32> // error: memory/invalid-type
  return
}

// -----

func.func @f(%l: !ptr.ptr<#llvm.address_space<1>>, %mm: tensor<4xi1>, %vv: tensor<4xf32>) {
  ptr.masked_store %vv, %l, %mm : tensor<4xf32>, !ptr.ptr<#llvm.address_space<1>> // error: memory/invalid-type
  return
}

// -----

func.func @f(%mm: tensor<4xi1>, %vv: tensor<4xf32>, %pp: tensor<4x!ptr.ptr<#llvm.address_space<1>>>) {
  ptr.scatter %vv, %pp, %mm : tensor<4xf32>, tensor<4x!ptr.ptr<#llvm.address_space<1>>> // error: memory/invalid-type
  return
}

// -----

func.func @f(%a: memref<f32, #ptr.generic_space>) {
  %r = ptr.to_ptr %a : memref<f32, #ptr.generic_space> -> !ptr.ptr<#llvm.address_space<1>> // error: ir/cast
  return
}

// -----

func.func @f(%any: !ptr.ptr<#ptr.generic_space>) {
  %r = ptr.from_ptr %any : !ptr.ptr<#ptr.generic_space> -> !ptr.ptr<#ptr.generic_space> // error: ir/cast
  return
}

// -----

func.func @f(%ps: vector<4x!ptr.ptr<#llvm.address_space<1>>>, %o: vector<2xi32>) {
  %r = ptr.ptr_add %ps, %o : vector<4x!ptr.ptr<#llvm.address_space<1>>>, vector<2xi32> // error: ir/type-mismatch
  return
}

// -----

func.func @f(%ps: vector<4x!ptr.ptr<#llvm.address_space<1>>>) {
  %r = ptr.ptr_diff %ps, %ps : vector<4x!ptr.ptr<#llvm.address_space<1>>> -> i64 // error: ir/type-mismatch
  return
}
