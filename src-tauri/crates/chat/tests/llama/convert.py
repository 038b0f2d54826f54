"""Downloads SmolLM2-135M-Instruct (Apache-2.0, by Hugging Face) and writes it as GGUF to the given path."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download


def download(name: str) -> bytes:
    return Path(hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", name)).read_bytes()


config = json.loads(download("config.json"))
tokenizer = json.loads(download("tokenizer.json"))
writer = gguf.GGUFWriter(sys.argv[1], "llama")

head_size: int = config["hidden_size"] // config["num_attention_heads"]
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(config["num_attention_heads"])
writer.add_head_count_kv(config["num_key_value_heads"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_rope_dimension_count(head_size)

vocabulary: dict[str, int] = tokenizer["model"]["vocab"]
tokens: list[str] = sorted(vocabulary, key=vocabulary.__getitem__)
special: set[str] = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in safetensors.deserialize(download("model.safetensors")):
    # A bfloat16 is the upper half of a float32.
    bits = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16
    weights = bits.view(np.float32).reshape(tensor["shape"])
    if name.endswith(("q_proj.weight", "k_proj.weight")):
        # llama.cpp rotates neighbouring rows of a head, where the original rotates its two halves.
        weights = weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    writer.add_tensor(names.get_name(name, [".weight"]), weights.astype(np.float16) if weights.ndim == 2 else weights)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
