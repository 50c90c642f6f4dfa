// Which is the oldest GPU that runs this? The module has no target: open the chip matrix, and click a chip.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @multiply_tile(%a: memref<16x16xf16>, %b: vector<2x2xf16>, %out: memref<32xvector<2x2xf32>>)
        workgroup(%tile: memref<16x16xf16, #gpu.address_space<workgroup>>) kernel {
      %c8 = arith.constant 8 : index
      %c16 = arith.constant 16 : index
      %lane = gpu.thread_id x
      %row = arith.remui %lane, %c16 : index
      %half = arith.divui %lane, %c16 : index
      %column = arith.muli %half, %c8 : index

      %copy = nvgpu.device_async_copy %a[%row, %column], %tile[%row, %column], 8
          : memref<16x16xf16> to memref<16x16xf16, #gpu.address_space<workgroup>>
      %group = nvgpu.device_async_create_group %copy
      nvgpu.device_async_wait %group
      gpu.barrier

      %rows = nvgpu.ldmatrix %tile[%row, %column] {transpose = false, numTiles = 4 : i32}
          : memref<16x16xf16, #gpu.address_space<workgroup>> -> vector<4x2xf16>
      %zero = arith.constant dense<0.0> : vector<2x2xf32>
      %sums = nvgpu.mma.sync (%rows, %b, %zero) {mmaShape = [16, 8, 16]}
          : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
      memref.store %sums, %out[%lane] : memref<32xvector<2x2xf32>>
      gpu.return
    }
  }
}
