llvm.func @f(!llvm.ptr {llvm.noalias, llvm.align = 4 : i64, llvm.byval = i32, nvvm.grid_constant}, i8 {llvm.signext}) -> (i32 {llvm.noundef}) attributes {nvvm.kernel, nvvm.maxntid = array<i32: 32, 4>, nvvm.maxnreg = 32}
func.func private @g(memref<f32> {llvm.noalias}) attributes {gpu.known_block_size = array<i32: 32, 1, 1>}

// -----

llvm.func @f(i32 {llvm.noalias}) // error: ir/attribute

// -----

llvm.func @f(f32 {llvm.zeroext}) // error: ir/attribute

// -----

llvm.func @f(!llvm.ptr {llvm.align}) // error: ir/attribute

// -----

llvm.func @f(!llvm.ptr {llvm.byval}) // error: ir/attribute

// -----

llvm.func @f(!llvm.ptr {llvm.nonnull = true}) // error: ir/attribute

// -----

llvm.func @f() -> (!llvm.ptr {llvm.readonly}) // error: ir/attribute

// -----

llvm.func @f(!llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) // error: ir/attribute

// -----

func.func private @f() attributes {nvvm.kernel} // error: ir/attribute

// -----

llvm.func @f() attributes {nvvm.maxntid = 32} // error: ir/attribute

// -----

llvm.func @f() attributes {nvvm.maxnreg = "32"} // error: ir/attribute

// -----

llvm.func @f() attributes {nvvm.blocksareclusters} // error: ir/attribute

// -----

func.func private @f() attributes {gpu.known_grid_size = array<i32: 1>} // error: ir/attribute

// -----

func.func private @f() attributes {gpu.container_module} // error: ir/attribute

// -----

module attributes {llvm.data_layout = "i64:3"} {} // error: ir/data-layout

// -----

module attributes {llvm.data_layout = 1} {} // error: ir/attribute

// -----

llvm.func @f() attributes {target_features = #llvm.target_features<["ptx80"]>} // error: ir/attribute

// -----

llvm.module_flags [#llvm.mlir.module_flag<error, "size", [1]>] // error: ir/attribute

// -----

module attributes {a.b = #ptr.spec<size = 33, abi = 32, preferred = 32>} {} // error: ir/attribute

// -----

module attributes {a.b = #gpu.select_object<-1>} {} // error: ir/attribute

// -----

gpu.binary @b [#gpu.object<1, "">] // error: ir/attribute

// -----

gpu.binary @b <#gpu.select_object<0>> [#gpu.object<#nvvm.target, "">]

// -----

module attributes {a.b = #gpu.kernel_metadata<"", () -> ()>} {} // error: ir/attribute

// -----

module attributes {llvm.data_layout = "e-i64:64", dlti.dl_spec = #dlti.dl_spec<index = 32 : i32, i64 = dense<[32, 64]> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, "dlti.endianness" = "little">, dlti.target_system_spec = #dlti.target_system_spec<"GPU" = #dlti.target_device_spec<"lanes" = 32>>} {}

// -----

module attributes {dlti.spec = 1} {} // error: ir/attribute

// -----

module attributes {dlti.dl_spec = 1} {} // error: ir/attribute

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"a" = 1, "a" = 2>} {} // error: ir/attribute

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {} // error: ir/data-layout

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.other" = 1>} {} // error: ir/data-layout

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<[64, 32]> : vector<2xi64>>} {} // error: ir/data-layout

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi32>>} {} // error: ir/data-layout

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<2xi64>>} {} // error: ir/data-layout

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<vector<2xf32> = 1>} {} // error: ir/data-layout

// -----

module attributes {dlti.target_system_spec = #dlti.target_system_spec<"GPU" = 1>} {} // error: ir/attribute

// -----

module attributes {dlti.map = #dlti.map<"" = 1>} {} // error: ir/attribute
