"""Embeds 32 sentences on the CPU with all-MiniLM-L6-v2, before and after `replace_linears`. It needs `transformers`."""

import copy

import torch
import transformers
import wavemma.torch
from timing import compare, on_host

NAME = "sentence-transformers/all-MiniLM-L6-v2"
WHO = ["The night train", "A patient heron", "Our new compiler", "The village baker"]
WHAT = ["waits by the river", "starts well before dawn", "never complains about the rain", "is slower in winter"]
WHY = ["as everyone here knows.", "although nobody has ever been able to explain why that should be so."]

sentences = [f"{who} {what}, {why}" for who in WHO for what in WHAT for why in WHY]
tokens = transformers.AutoTokenizer.from_pretrained(NAME)(sentences, padding=True, return_tensors="pt")
theirs = transformers.AutoModel.from_pretrained(NAME).eval()
ours = wavemma.torch.replace_linears(copy.deepcopy(theirs))


def embed(model: torch.nn.Module) -> torch.Tensor:
    with torch.inference_mode():
        states = model(**tokens).last_hidden_state * tokens.attention_mask[..., None]
        return torch.nn.functional.normalize(states.sum(1))


torch.testing.assert_close(embed(ours), embed(theirs))
print(f"the embeddings agree, within {(embed(ours) - embed(theirs)).abs().max():.1e}")
compare(f"{len(sentences)} sentences", lambda: embed(ours), lambda: embed(theirs), on_host)
