#tile = affine_map<(i, j)[n] -> (i * 4 + j floordiv 2 - n, (i + 1) mod 3, j ceildiv n)>
#inside = affine_set<(i)[n] : (i >= 0, n - 1 >= i, i mod 2 == 0, i <= 9)>
#file = #llvm.di_file<"k.cu" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C_plus_plus_14, file = #file, isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#program = #llvm.di_subprogram<compileUnit = #unit, scope = #file, subprogramFlags = "Definition|Optimized", type = <types = #int, #int>>
#root = #llvm.tbaa_root<id = "root">
#pair = #llvm.tbaa_type_desc<id = "pair", members = {<#root, 0>, <#root, 4>}>
#here = loc("k.cu":3:1)
!cell = !llvm.struct<"cell", packed (i8, array<2 x ptr<3>>, struct<(f32)>)>
module @all attributes {
  k.numbers = [0, -1 : i8, 255 : i8, 255 : ui8, 0x10 : index, true, 340282366920938463463374607431768211455 : i128, -5 : i300],
  k.floats = [0.1 : f16, 0.1 : bf16, 1.0e30 : f32, -0.0, 1.0e-310, 0x7FC00001 : f32, 0x7F : f8E4M3FN, 1.5 : f4E2M1FN, 0.1 : f80],
  k.strings = ["", "a\"b\\c\n\00\FF", "typed" : i32],
  "k.odd name" = {b, a = unit, "c d" = {}},
  k.symbols = [@a::@"b c", @f],
  k.arrays = [array<i1: true, false>, array<i8>, array<f32: 0.1, -2.0>, array<i64: -9223372036854775808>],
  k.dense = [dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi8>, dense<0.5> : vector<2x2xf32>, dense<> : tensor<0x4xi32>,
             dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, dense<"0x0100000002000000"> : tensor<2xi32>, dense<[[true]]> : vector<1x1xi1>,
             sparse<[[0]], [7]> : tensor<4xi32>],
  k.maps = [#tile, #inside, strided<[?, 1], offset: ?>],
  k.places = [loc(callsite("f"(#here) at fused<"why">["k.cu":1:2 to 3:4, unknown])), loc("k.cu":7:1 to :9)],
  k.types = [!cell, !llvm.func<void (i32, ...)>, !llvm.target<"t", i8, 2>, !llvm.struct<"none", opaque>, tuple<>, complex<i8>,
             memref<0x?xvector<[4]x2xf16>, strided<[?, 1]>, 3>, memref<*xi8, #gpu.address_space<workgroup>>, tensor<?xsi4, "rows">,
             (i32) -> ((f32) -> ()), none, !gpu.mma_matrix<16x8xf16, "BOp">, !ptr.ptr<#nvvm.memory_space<shared>>],
  k.dialects = [#program, #pair, #gpu<dim y>, #gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0 * 2)>,
                #arith.fastmath<nnan, ninf>, #llvm.di_expression<[DW_OP_deref, DW_OP_plus_uconst(4)]>,
                #llvm.constant_range<i32, -1, 8>, #llvm.target_features<["+ptx80"]>, #dlti.map<"a" = 1 : i32>,
                #gpu.object<#nvvm.target, assembly = "text">, #ptr.null : !ptr.ptr<#ptr.generic_space>]
} {
  func.func private @f(i32 {k.a}, f32) -> (i32 {k.b = 1}) loc(#below)
  func.func @g(%x: i32 loc(#here)) {
    return loc(fused[#here, "name"])
  } loc(#below)
}
#below = loc("k.cu":9:9)
