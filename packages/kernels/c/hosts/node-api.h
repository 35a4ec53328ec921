// Node-API. On Linux and macOS the system finds its functions in the program that loads the addon.
#pragma once
#define NAPI_VERSION 8
#include <node_api.h>

// Windows would bind them to a program named node.exe, through an import library. So each is looked up at its first use,
// which also serves Electron and a renamed Node. A function that is missing below does not link.
#ifdef _WIN32
#include "platform.h"

#define FROM_PROGRAM(name)                                                     \
  ({                                                                           \
    static void *_Atomic found;                                                \
    if (!found) found = (void *)GetProcAddress(GetModuleHandleW(NULL), #name); \
    (__typeof__(&name))(void *)found;                                          \
  })

#define napi_create_array FROM_PROGRAM(napi_create_array)
#define napi_create_external_arraybuffer FROM_PROGRAM(napi_create_external_arraybuffer)
#define napi_create_function FROM_PROGRAM(napi_create_function)
#define napi_create_object FROM_PROGRAM(napi_create_object)
#define napi_create_string_utf8 FROM_PROGRAM(napi_create_string_utf8)
#define napi_create_uint32 FROM_PROGRAM(napi_create_uint32)
#define napi_get_array_length FROM_PROGRAM(napi_get_array_length)
#define napi_get_boolean FROM_PROGRAM(napi_get_boolean)
#define napi_get_cb_info FROM_PROGRAM(napi_get_cb_info)
#define napi_get_element FROM_PROGRAM(napi_get_element)
#define napi_get_typedarray_info FROM_PROGRAM(napi_get_typedarray_info)
#define napi_get_value_int64 FROM_PROGRAM(napi_get_value_int64)
#define napi_set_element FROM_PROGRAM(napi_set_element)
#define napi_set_instance_data FROM_PROGRAM(napi_set_instance_data)
#define napi_set_named_property FROM_PROGRAM(napi_set_named_property)
#define napi_throw_range_error FROM_PROGRAM(napi_throw_range_error)
#define napi_typeof FROM_PROGRAM(napi_typeof)
#endif
