// What the simulator gives the host, beside `malloc`, `free`, `new`, `delete`, the `printf`s and the mathematical
// functions. All else is written on top of these. They take only scalars, so that no ABI matters.
#pragma once

#include <stddef.h>

namespace __warplens {
// As in `cudaMemoryType`.
enum class Memory { heap, pinned, device, managed };
enum class Fact { memory, bytes_to_end, address_of_symbol };
enum class KernelFact { static_shared_bytes, most_threads };
enum class ChipFact { number, shared_in_block, threads_on_multiprocessor, blocks_on_multiprocessor };

// Work in a queue is under way until the host waits for that queue, or for one that has waited for it.
using Queue = long long;
constexpr Queue host = -1, all_queues = -2;
}

extern "C" {
// `pointer` is where the address will be kept. The memory is named after that variable.
void *__warplens_allocate(__warplens::Memory, size_t bytes, const void *pointer);
void __warplens_release(__warplens::Memory, void *address, __warplens::Queue);
// Frees all but the host's own heap, and gives the device's variables their first values.
void __warplens_reset();
void __warplens_register(void *address, int is_pinned);
size_t __warplens_describe(const void *address, __warplens::Fact);
[[noreturn]] void __warplens_refuse_symbol();
void __warplens_copy(void *to, const void *from, size_t bytes, int direction, __warplens::Queue);
void __warplens_fill(void *to, int byte, size_t bytes, __warplens::Queue);
// Gives a `cudaError_t`. All ones in `allowed_shared` stand for the usual limit, and zeros for no cluster.
int __warplens_launch(const void *kernel, void **arguments, size_t shared, size_t allowed_shared, __warplens::Queue,
                      unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
                      unsigned block_z, unsigned cluster_x, unsigned cluster_y, unsigned cluster_z);
size_t __warplens_describe_kernel(const void *kernel, __warplens::KernelFact);
size_t __warplens_describe_chip(__warplens::ChipFact);
// A launch that was refused is a fault only if the program never asks.
void __warplens_see_errors();
void __warplens_wait(__warplens::Queue awaited, __warplens::Queue waiter);
// The queue no longer comes after what it has waited for.
void __warplens_forget(__warplens::Queue);
// In nanoseconds. Each step of the run takes one.
long long __warplens_clock();
void __warplens_write(const void *text, size_t bytes);
void __warplens_construct();
int __warplens_main(int count, char **arguments, char **environment);
[[noreturn]] void __warplens_exit(int status);
}
