// Pitched memory in three dimensions.
#pragma once

// Widths and `x` are in bytes.
struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };
struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
struct cudaMemcpy3DParms {
  // Arrays are for textures, so these two stay null.
  struct cudaArray *srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  struct cudaArray *dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
};

static WARPLENS_INLINE cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
static WARPLENS_INLINE cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
static WARPLENS_INLINE cudaPitchedPtr make_cudaPitchedPtr(void *start, size_t pitch, size_t width, size_t height) {
  return {start, pitch, width, height};
}

namespace __warplens {
static WARPLENS_INLINE char *slice_of(cudaPitchedPtr volume, cudaPos corner, size_t z) {
  return (char *)volume.ptr + ((corner.z + z) * volume.ysize + corner.y) * volume.pitch + corner.x;
}
}

WARPLENS_API cudaMalloc3D(cudaPitchedPtr *volume, cudaExtent extent) {
  volume->xsize = extent.width, volume->ysize = extent.height;
  return cudaMallocPitch(&volume->ptr, &volume->pitch, extent.width, extent.height * extent.depth);
}
WARPLENS_API cudaMemset3D(cudaPitchedPtr volume, int byte, cudaExtent extent) {
  for (size_t z = 0; z < extent.depth; z++)
    cudaMemset2D(__warplens::slice_of(volume, {}, z), volume.pitch, byte, extent.width, extent.height);
  return cudaSuccess;
}
WARPLENS_API cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream = nullptr) {
  using __warplens::slice_of;
  cudaError_t error = cudaSuccess;
  for (size_t z = 0; z < copy->extent.depth && !error; z++)
    error = cudaMemcpy2DAsync(slice_of(copy->dstPtr, copy->dstPos, z), copy->dstPtr.pitch, slice_of(copy->srcPtr, copy->srcPos, z),
                              copy->srcPtr.pitch, copy->extent.width, copy->extent.height, copy->kind, stream);
  return error;
}
WARPLENS_API cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  cudaError_t error = cudaMemcpy3DAsync(copy);
  return cudaStreamSynchronize(nullptr), error;
}
