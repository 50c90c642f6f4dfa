// `cuda::pipeline`, for one thread or for a block whose threads all produce and consume.
#pragma once

#include "arrive_wait.h"

namespace cuda {

template <thread_scope Scope> struct __stage {
  barrier<Scope> filled, emptied;
};

template <thread_scope Scope, unsigned char Stages> struct pipeline_shared_state {
  __stage<Scope> __stages[Stages];
};

template <thread_scope Scope> struct pipeline {
  __stage<Scope> *__stages;
  // Of the stages, and of those that this thread has committed and released.
  unsigned __count, __committed, __released;

  WARPLENS_DEVICE_MEMBER void producer_acquire() {
    if (__committed >= __count) __stages[__committed % __count].emptied.wait_parity((__committed / __count - 1) % 2);
  }
  WARPLENS_DEVICE_MEMBER void producer_commit() {
    barrier<Scope> &filled = __stages[__committed++ % __count].filled;
    filled.__await_copies();
    filled.arrive();
  }
  WARPLENS_DEVICE_MEMBER void consumer_wait() { __stages[__released % __count].filled.wait_parity(__released / __count % 2); }
  WARPLENS_DEVICE_MEMBER void consumer_release() { __stages[__released++ % __count].emptied.arrive(); }
};

template <> struct pipeline<thread_scope_thread> {
  // The stages that were committed and not yet released.
  unsigned __pending;

  WARPLENS_DEVICE_MEMBER void producer_acquire() {}
  WARPLENS_DEVICE_MEMBER void producer_commit() { __pipeline_commit(), __pending++; }
  WARPLENS_DEVICE_MEMBER void consumer_wait() { __pipeline_wait_prior(__pending - 1); }
  WARPLENS_DEVICE_MEMBER void consumer_release() { __pending--; }
};

WARPLENS_DEVICE pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <thread_scope Scope, unsigned char Stages>
WARPLENS_DEVICE pipeline<Scope> make_pipeline(const cooperative_groups::thread_block &block,
                                              pipeline_shared_state<Scope, Stages> *state) {
  if (block.thread_rank() == 0)
    for (__stage<Scope> &stage : state->__stages) init(&stage.filled, block.size()), init(&stage.emptied, block.size());
  block.sync();
  return {state->__stages, Stages, 0, 0};
}

template <unsigned char Newest> WARPLENS_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {
  __pipeline_wait_prior(Newest);
}

template <class Group, thread_scope Scope>
WARPLENS_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes, pipeline<Scope> &) {
  __warplens::copy_together(group, to, from, bytes);
}

template <thread_scope Scope>
WARPLENS_DEVICE void memcpy_async(void *to, const void *from, size_t bytes, pipeline<Scope> &stages) {
  memcpy_async(cooperative_groups::this_thread(), to, from, bytes, stages);
}

}
