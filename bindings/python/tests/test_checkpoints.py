"""Each format of checkpoint, against its makers' own decoder."""

import json

import numpy
import pytest
import torch
import wavemma
from arrays import small
from safetensors.torch import save_file

N, K = 200, 512


def check(weights, expected):
    """The decoded weights are the makers', and the product with the identity gives them too."""
    numpy.testing.assert_array_equal(weights.decode(), expected)
    identity = numpy.eye(weights.shape[-1], dtype=numpy.float32)
    if weights.ndim == 2:
        numpy.testing.assert_allclose(wavemma.linear(identity, weights).T, expected, rtol=2**-22)


def gguf_file(path, data, kind=None):
    gguf = pytest.importorskip("gguf")
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_token_list(["a", "b"])
    writer.add_tensor("before.weight", numpy.ones((3, 5), numpy.float32))
    writer.add_tensor("blk.0.ffn_up.weight", data, raw_dtype=kind)
    writer.write_header_to_file(), writer.write_kv_data_to_file(), writer.write_tensors_to_file()
    writer.close()
    return path


@pytest.mark.parametrize("experts", [(), (3,)])
@pytest.mark.parametrize(
    ("name", "halves"), [("Q4_0", [0]), ("Q8_0", [0]), ("Q4_K", [0, 2]), ("Q6_K", [208]), ("MXFP4", [])]
)
def test_ggufs_blocks(tmp_path, name, halves, experts):
    gguf = pytest.importorskip("gguf")
    kind, generator = gguf.GGMLQuantizationType[name], numpy.random.default_rng(0)
    size, block_bytes = gguf.GGML_QUANT_SIZES[kind]
    blocks = generator.integers(0, 256, (*experts, N, K // size, block_bytes), numpy.uint8)
    for first in halves:
        blocks[..., first : first + 2] = generator.normal(size=(*blocks.shape[:-1], 1)).astype("f2").view("u1")
    if not halves:
        blocks[..., 0] = blocks[..., 0] % 8 + 120
    data = blocks.reshape(*experts, N, -1)
    weights = wavemma.load_weights(gguf_file(tmp_path / "m.gguf", data, kind), "blk.0.ffn_up.weight")
    check(weights, gguf.dequantize(data, kind))
    assert weights.nbytes < 1.4 * data.nbytes


@pytest.mark.parametrize("name", ["F32", "F16", "BF16"])
def test_ggufs_plain_types(tmp_path, name):
    gguf = pytest.importorskip("gguf")
    kind, values = gguf.GGMLQuantizationType[name], small((N, K))
    check(
        wavemma.load_weights(gguf_file(tmp_path / "m.gguf", gguf.quantize(values, kind), kind), "blk.0.ffn_up"), values
    )


def compressed(folder, preset):
    """Saves a layer as compressed-tensors does, and gives what it decodes that to."""
    tensors = pytest.importorskip("compressed_tensors")
    from compressed_tensors.quantization import QuantizationConfig, apply_quantization_config
    from compressed_tensors.quantization.utils import calculate_qparams, generate_gparam

    torch.manual_seed(0)
    model = torch.nn.ModuleDict({"up": torch.nn.Linear(K, 256, bias=False)})
    apply_quantization_config(model, QuantizationConfig(config_groups={preset: ["Linear"]}))
    layer = model["up"]
    weight, rule, whole = layer.weight.data, layer.quantization_scheme.weights, None
    weight *= torch.rand(256, K // 32).repeat_interleave(32, 1) + 0.1
    rows, cols = (*layer.weight_scale.shape, 1)[:2]
    blocks = weight.reshape(rows, 256 // rows, cols, -1)
    if hasattr(layer, "weight_global_scale"):
        whole = layer.weight_global_scale.data = generate_gparam(weight.min(), weight.max())
    scales, zeros = calculate_qparams(blocks.amin((1, 3)), blocks.amax((1, 3)), rule, whole)
    layer.weight_scale.data = scales.reshape(layer.weight_scale.shape).to(layer.weight_scale.dtype)
    layer.weight_zero_point.data = zeros.reshape(layer.weight_zero_point.shape).to(layer.weight_zero_point.dtype)

    compressor = tensors.ModelCompressor.from_pretrained_model(model)
    compressor.compress_model(model)
    save_file({name: it.contiguous() for name, it in model.state_dict().items()}, folder / "model.safetensors")
    (folder / "config.json").write_text("{}")
    compressor.update_config(str(folder))
    compressor.decompress_model(model)
    return layer.weight.detach()


@pytest.mark.parametrize(
    "preset",
    [
        "W4A16",
        "W4A16_ASYM",
        "W8A16",
        "W8A8",
        "FP8",
        "FP8_DYNAMIC",
        "FP8_BLOCK",
        "NVFP4A16",
        "NVFP4",
        "MXFP4A16",
        "MXFP8A16",
    ],
)
def test_compressed_tensors(tmp_path, preset):
    expected = compressed(tmp_path, preset)
    # Their decoder rounds to its own type, and for NVFP4 divides where we multiply.
    units = 2 if preset.startswith("NVFP4") else 0
    found = wavemma.load_weights(tmp_path, "up").decode(expected).to(expected.dtype)
    torch.testing.assert_close(found, expected, rtol=units * torch.finfo(expected.dtype).eps, atol=0)


@pytest.mark.parametrize("preset", ["W3A16", "W2A16", "W6A16", "MXFP6A16"])
def test_its_other_widths_are_refused(tmp_path, preset):
    compressed(tmp_path, preset)
    with pytest.raises(ValueError, match="we read|neither 4 nor 8 bits"):
        wavemma.load_weights(tmp_path, "up")


def test_gpt_oss_experts(tmp_path):
    mxfp4 = pytest.importorskip("transformers.integrations.mxfp4")
    torch.manual_seed(0)
    blocks = torch.randint(256, (3, 96, 2880 // 32, 16), dtype=torch.uint8)
    scales = torch.randint(118, 130, blocks.shape[:-1], dtype=torch.uint8)
    save_file({"experts.down_proj_blocks": blocks, "experts.down_proj_scales": scales}, tmp_path / "m.safetensors")
    (tmp_path / "config.json").write_text(json.dumps({"quantization_config": {"quant_method": "mxfp4"}}))
    weights = wavemma.load_weights(tmp_path / "m.safetensors", "experts.down_proj")
    expected = mxfp4.convert_moe_packed_tensors(blocks, scales).float()
    check(weights, expected.mT.numpy())
    x, ends = torch.eye(2880)[-6:], torch.tensor([1, 1, 6])
    assert torch.equal(wavemma.grouped_matmul(x, weights, ends), torch.cat([expected[0, -6:-5], expected[2, -5:]]))


def test_fp8_with_a_scale_for_each_block_of_128(tmp_path):
    torch.manual_seed(0)
    codes, scales = torch.randn(N, K).mul(50).to(torch.float8_e4m3fn), torch.rand(2, 4)
    save_file({"up.weight": codes, "up.weight_scale_inv": scales}, tmp_path / "model.safetensors")
    config = {"quantization_config": {"quant_method": "fp8", "weight_block_size": [128, 128]}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    check(wavemma.load_weights(tmp_path, "up"), (codes.float() * torch.kron(scales, torch.ones(128, 128))[:N]).numpy())
