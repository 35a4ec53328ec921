"""Writes a Llama model as a GGUF file in Q8_0. It has no tokenizer, as the benchmark gives it tokens.

    python export_gguf.py MODEL FOLDER    writes q8_0.gguf
"""

import json
import sys
from pathlib import Path

import gguf
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

Q8_0 = gguf.GGMLQuantizationType.Q8_0


def interleave_halves(weight, heads):
    """Transformers rotates channel i of a head with channel i + half. llama.cpp rotates neighbours."""
    return weight.unflatten(0, (heads, 2, -1)).transpose(1, 2).flatten(0, 2)


model, folder = sys.argv[1], Path(sys.argv[2])
config = json.loads(Path(hf_hub_download(model, "config.json")).read_text())
heads = dict(q_proj=config["num_attention_heads"], k_proj=config["num_key_value_heads"])

writer = gguf.GGUFWriter(folder / "q8_0.gguf", "llama")
writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
writer.add_tokenizer_model("none")
writer.add_vocab_size(config["vocab_size"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for path, weight in load_file(hf_hub_download(model, "model.safetensors")).items():
    layer = path.split(".")[-2]
    values = (interleave_halves(weight, heads[layer]) if layer in heads else weight).float().numpy()
    name = names.get_name(path, try_suffixes=[".weight"])
    if values.ndim == 1:
        writer.add_tensor(name, values)
    else:
        writer.add_tensor(name, gguf.quantize(values, Q8_0), raw_dtype=Q8_0)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
