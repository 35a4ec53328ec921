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
#include "strided.c"
#include "sum.c"

// The numbers are the places in KERNELS of src/runtime/launch.ts.
void RUN_KERNEL(int kernel, Call *call) {
  switch (kernel) {
  case 0: activation_kernel(call); break;
  case 1: adamw_kernel(call); break;
  case 2: add_squares_kernel(call); break;
  case 3: arithmetic_kernel(call); break;
  case 4: attention_kernel(call); break;
  case 5: attention_gradient_kernel(call); break;
  case 6: characteristic_kernel(call); break;
  case 7: characteristic_gradient_kernel(call); break;
  case 8: copy_kernel(call); break;
  case 9: cross_entropy_kernel(call); break;
  case 10: depthwise_kernel(call); break;
  case 11: depthwise_weight_gradient_kernel(call); break;
  case 12: dropout_kernel(call); break;
  case 13: embedding_kernel(call); break;
  case 14: embedding_gradient_kernel(call); break;
  case 15: gated_silu_kernel(call); break;
  case 16: gated_silu_gradient_kernel(call); break;
  case 17: layer_norm_kernel(call); break;
  case 18: layer_norm_gradient_kernel(call); break;
  case 19: lstm_kernel(call); break;
  case 20: lstm_gradient_kernel(call); break;
  case 21: matmul_kernel(call); break;
  case 22: rotary_kernel(call); break;
  case 23: softmax_kernel(call); break;
  case 24: softmax_gradient_kernel(call); break;
  case 25: span_max_kernel(call); break;
  case 26: span_max_gradient_kernel(call); break;
  case 27: sum_kernel(call); break;
  }
}
