// Every kernel as one translation unit, compiled once for each instruction set with its own name for RUN_KERNEL.
#include "activation.c"
#include "attention.c"
#include "characteristic.c"
#include "convolution.c"
#include "dropout.c"
#include "embedding.c"
#include "layer-norm.c"
#include "lstm.c"
#include "matmul.c"
#include "optimizer.c"
#include "rotary.c"
#include "softmax.c"
#include "span-max.c"
#include "stored.c"
#include "strided.c"
#include "sum.c"

enum {
#define LISTED(name) name##_number,
#include "kernel-list.h"
#undef LISTED
};

// A switch, because a table of functions would be data, which the wasm module cannot have.
void RUN_KERNEL(int kernel, Call *call) {
  switch (kernel) {
#define LISTED(name) case name##_number: name##_kernel(call); break;
#include "kernel-list.h"
#undef LISTED
  }
}
