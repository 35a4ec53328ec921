// The kernels as a Node-API addon. src/node/addon.ts describes its exports.
#include "job.h"
#include "node-api.h"
#include "platform.h"
#include <stdlib.h>

static int read_array(napi_env env, napi_value array, napi_typedarray_type wanted, void **data, size_t *length) {
  napi_typedarray_type type;
  return napi_get_typedarray_info(env, array, &type, length, data, NULL, NULL) == napi_ok && type == wanted;
}

static int read_memory(napi_env env, napi_value array, Memory *memory) {
  return read_array(env, array, napi_uint8_array, (void **)&memory->data, &memory->bytes);
}

// `list` may be undefined. Reading an element can run JavaScript, so no address is taken until all have been read.
static int read_outside(napi_env env, napi_value list, Request *request) {
  napi_valuetype type;
  napi_value elements[MAX_BUFFERS];
  uint32_t count = 0;
  if (napi_typeof(env, list, &type) != napi_ok) return 0;
  if (type != napi_undefined && (napi_get_array_length(env, list, &count) != napi_ok || count > MAX_BUFFERS)) return 0;
  for (uint32_t i = 0; i < count; i++) if (napi_get_element(env, list, i, &elements[i]) != napi_ok) return 0;
  for (uint32_t i = 0; i < count; i++) if (!read_memory(env, elements[i], &request->outside[i])) return 0;
  request->outside_count = count;
  return 1;
}

static napi_value run(napi_env env, napi_callback_info info) {
  napi_value arguments[4], result = NULL;
  size_t given = 4;
  void *build;
  Request request = {.threads = 0};
  const int is_read = napi_get_cb_info(env, info, &given, arguments, NULL, &build) == napi_ok &&
                      read_outside(env, arguments[2], &request) && read_memory(env, arguments[0], &request.heap) &&
                      read_array(env, arguments[1], napi_float64_array, (void **)&request.description, &request.length) &&
                      (given < 4 || napi_get_value_int32(env, arguments[3], &request.threads) == napi_ok);
  const Outcome outcome = is_read ? run_request(build, &request) : MALFORMED;
  if (outcome == MALFORMED) {
    napi_throw_range_error(env, NULL, "The native kernels refused a call that is malformed or leaves the heap.");
  } else napi_get_boolean(env, outcome == DONE, &result);
  return result;
}

static napi_value misalignment(napi_env env, napi_callback_info info) {
  napi_value array, result = NULL;
  size_t given = 1;
  Memory memory;
  if (napi_get_cb_info(env, info, &given, &array, NULL, NULL) == napi_ok && read_memory(env, array, &memory)) {
    napi_create_uint32(env, (uintptr_t)memory.data % 64, &result);
  }
  return result;
}

static void unmap(napi_env env, void *memory, void *bytes) { unmap_file(memory, (size_t)bytes); }

static napi_value map(napi_env env, napi_callback_info info) {
  napi_value arguments[2], buffer;
  size_t given = 2;
  Memory path;
  int64_t bytes;
  if (napi_get_cb_info(env, info, &given, arguments, NULL, NULL) != napi_ok || !read_memory(env, arguments[0], &path) ||
      path.bytes == 0 || path.data[path.bytes - 1] != 0 || napi_get_value_int64(env, arguments[1], &bytes) != napi_ok) {
    return NULL;
  }
  void *memory = bytes > 0 ? map_file(path.data, bytes) : NULL;
  if (!memory) return NULL;
  const napi_status status = napi_create_external_arraybuffer(env, memory, bytes, unmap, (void *)(size_t)bytes, &buffer);
  // After any other failure Node may have called `unmap` already.
  if (status == napi_no_external_buffers_allowed) unmap_file(memory, bytes);
  return status == napi_ok ? buffer : NULL;
}

static int set_text(napi_env env, napi_value object, const char *name, const char *text) {
  napi_value value;
  return napi_create_string_utf8(env, text, NAPI_AUTO_LENGTH, &value) == napi_ok &&
         napi_set_named_property(env, object, name, value) == napi_ok;
}

static int set_function(napi_env env, napi_value object, const char *name, napi_callback function, void *data) {
  napi_value value;
  return napi_create_function(env, name, NAPI_AUTO_LENGTH, function, data, &value) == napi_ok &&
         napi_set_named_property(env, object, name, value) == napi_ok;
}

static void free_builds(napi_env env, void *builds, void *unused) { free(builds); }

// Only a build that this processor can run gets a function, so no call can reach an instruction that it lacks.
static int set_builds(napi_env env, napi_value exports) {
  napi_value list, entry;
  Build *builds = calloc(MAX_BUILDS, sizeof(Build));
  if (!builds || napi_set_instance_data(env, builds, free_builds, NULL) != napi_ok) return 0;
  if (napi_create_array(env, &list) != napi_ok) return 0;
  for (int i = 0, count = find_builds(builds); i < count; i++) {
    if (napi_create_object(env, &entry) != napi_ok || !set_text(env, entry, "kernels", builds[i].family) ||
        !set_text(env, entry, "label", builds[i].label) || !set_function(env, entry, "run", run, &builds[i]) ||
        napi_set_element(env, list, i, entry) != napi_ok) {
      return 0;
    }
  }
  return napi_set_named_property(env, exports, "builds", list) == napi_ok;
}

NAPI_MODULE_INIT() {
  const int is_set = set_builds(env, exports) && set_text(env, exports, "kernelNames", KERNEL_NAMES) &&
                     set_function(env, exports, "misalignment", misalignment, NULL) &&
                     set_function(env, exports, "map", map, NULL);
  return is_set ? exports : NULL;
}
