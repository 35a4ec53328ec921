// A few calls into llama.cpp for run_llamacpp.py. Compiled against a build's own header, they fit any version's structs.
#include <llama.h>
#include <stdio.h>

static struct llama_model *model;
static struct llama_context *context;
static struct llama_batch batch;

static void log_errors(enum ggml_log_level level, const char *text, void *unused) {
  if (level == GGML_LOG_LEVEL_ERROR) fputs(text, stderr);
}

// Opens a model on the CPU, with room for `length` tokens. Gives the size of its vocabulary, or 0.
int open_model(const char *path, int threads, int length) {
  static ggml_backend_dev_t no_gpus[] = {NULL};
  llama_log_set(log_errors, NULL);
  llama_backend_init();
  struct llama_model_params model_params = llama_model_default_params();
  model_params.devices = no_gpus;
  model = llama_model_load_from_file(path, model_params);
  if (!model) return 0;

  struct llama_context_params params = llama_context_default_params();
  params.n_ctx = length;
  params.n_threads = params.n_threads_batch = threads;
  params.flash_attn_type = LLAMA_FLASH_ATTN_TYPE_ENABLED; // The faster choice in both builds.
  context = llama_init_from_model(model, params);
  batch = llama_batch_init(length, 0, 1);
  return context ? llama_vocab_n_tokens(llama_model_get_vocab(model)) : 0;
}

// Reads `count` tokens at positions from `first`; at 0, it empties the cache first. Gives the logits of the last `kept`.
const float *forward(const llama_token *tokens, int count, int first, int kept) {
  if (first == 0) llama_memory_clear(llama_get_memory(context), false);
  batch.n_tokens = count;
  for (int at = 0; at < count; at++) {
    batch.token[at] = tokens[at];
    batch.pos[at] = first + at;
    batch.n_seq_id[at] = 1;
    batch.seq_id[at][0] = 0;
    batch.logits[at] = at >= count - kept;
  }
  return llama_decode(context, batch) == 0 ? llama_get_logits(context) : NULL;
}
