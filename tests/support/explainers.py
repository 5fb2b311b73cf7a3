"""Two OpenAI-compatible servers: llama.cpp's with a tiny random model, and one that says whatever a test wants."""

import asyncio
import json
import subprocess

import numpy as np
import pytest
from aiohttp import web

from tests.support.loopback import LoopbackServer, route
from tests.support.services import free_port, http_get, require, wait_for


def completion(content):
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]})


class ScriptedExplainer(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.says()
        self.dripping = False

    def says(self, *items):
        """Each is words, form, meaning and perhaps a translation."""
        rows = [dict(zip(("words", "form", "meaning", "translation"), item, strict=False)) for item in items]
        self.body = completion(json.dumps({"expressions": rows}))

    @route("POST", "/v1/chat/completions")
    async def complete(self, request):
        if not self.dripping:
            return web.Response(text=self.body, content_type="application/json")
        await (response := web.StreamResponse()).prepare(request)
        while request.transport and not request.transport.is_closing():
            await response.write(b" ")
            await asyncio.sleep(0.05)
        return response


@pytest.fixture
def explainer():
    with ScriptedExplainer() as server:
        yield server


def write_tiny_model(path):
    """One layer, nearly all random, whose tokens are bytes. Only the schema's grammar makes its output JSON."""
    import gguf

    width, chance = 32, np.random.default_rng(0)
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(4096)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(width)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_add_space_prefix(False)
    writer.add_token_list(tokens)
    writer.add_token_scores([0.0] * len(tokens))
    writer.add_token_types([gguf.TokenType.UNKNOWN, *[gguf.TokenType.CONTROL] * 2, *[gguf.TokenType.BYTE] * 256])
    parts = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
    weights = {f"blk.0.{part}": chance.normal(0, 0.01, (width, width)) for part in parts}
    weights |= dict.fromkeys(("blk.0.attn_norm", "blk.0.ffn_norm", "output_norm"), np.ones(width))
    # It likes "x", then to close the string, and one item in a list, so that its reply is short.
    embeddings, output = chance.normal(0, 0.01, (2, len(tokens), width))
    embeddings[:, 0] = 1
    for rank, letter in enumerate(']"x{'):
        output[3 + ord(letter), 0] = 1 + rank
    for feature, (before, after) in enumerate(('x"', "}]"), 1):
        embeddings[3 + ord(before), feature], output[3 + ord(after), feature] = 1, 10
    output[3 + ord("{"), 0], embeddings[3 + ord("["), 3], output[3 + ord("{"), 3] = 0, 1, 10
    for name, array in (weights | {"token_embd": embeddings, "output": output}).items():
        writer.add_tensor(f"{name}.weight", array.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def llama_url(tmp_path_factory):
    """Its key is "a-key". To any question it answers that "x" means "x"."""
    program, folder, port = require("llama-server"), tmp_path_factory.mktemp("llama"), free_port()
    write_tiny_model(folder / "tiny.gguf")
    command = [program, "--model", "tiny.gguf", "--host", "127.0.0.1", "--port", str(port), "--api-key", "a-key"]
    command += ["--threads", "1", "--parallel", "1", "--chat-template", "chatml"]
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server:
        try:
            wait_for(lambda: server.poll() is not None or http_get(port, "/health")[0] == 200)
            assert server.poll() is None, (folder / "log").read_text()
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
