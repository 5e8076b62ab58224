"""Runs a small language model with its linear layers in 4 bits, beside the original. It needs `transformers`.

The perplexity is over Python's own reference manual.
"""

import argparse
import copy
from pydoc_data.topics import topics

import torch
import transformers
import wavemma.torch
from timing import compare, on_host

WINDOWS, LENGTH, NEW_TOKENS = 8, 512, 32

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name on Hugging Face, or a folder"
)
parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
parser.add_argument("--format", default="uint4:32", help="one of wavemma.quantize_weights")
options = parser.parse_args()
torch.set_grad_enabled(False)

dtype = torch.float32 if options.device == "cpu" else torch.bfloat16
tokenizer = transformers.AutoTokenizer.from_pretrained(options.model)
original = transformers.AutoModelForCausalLM.from_pretrained(options.model, dtype=dtype).to(options.device).eval()
ours = wavemma.torch.replace_linears(copy.deepcopy(original), quantize=options.format, skip=["lm_head"])

text = " ".join(" ".join(topics[name] for name in ["objects", "execmodel", "exceptions", "types"]).split())
tokens = tokenizer(text, return_tensors="pt", truncation=True, max_length=WINDOWS * LENGTH).input_ids
windows = tokens.to(options.device).reshape(WINDOWS, 1, LENGTH)


def loss(model: torch.nn.Module, window: torch.Tensor) -> float:
    return float(model(window, labels=window).loss)


def generate(model: torch.nn.Module) -> str:
    prompt = tokenizer("The capital of France is", return_tensors="pt").to(options.device)
    written = model.generate(**prompt, min_new_tokens=NEW_TOKENS, max_new_tokens=NEW_TOKENS, do_sample=False)
    return str(tokenizer.decode(written[0]))


for name, model in [("original", original), (options.format, ours)]:
    perplexity = torch.tensor([loss(model, window) for window in windows]).mean().exp()
    megabytes = sum(it.nbytes for it in model.model.layers.state_dict().values()) / 1e6
    print(f"{name:10} perplexity {perplexity:.2f}, layers of {megabytes:.0f} MB: {generate(model)!r}")
compare(f"reading {LENGTH} tokens", lambda: loss(ours, windows[0]), lambda: loss(original, windows[0]), on_host, 5)
compare(f"writing {NEW_TOKENS} tokens", lambda: generate(ours), lambda: generate(original), on_host, 5)
