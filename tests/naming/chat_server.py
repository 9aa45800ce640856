"""A chat-completions server on loopback, after https://developers.openai.com/api/reference/python/resources/chat."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": None}
    return 200, {}, {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}


def named(name, summary="A summary."):
    return completion(json.dumps({"name": name, "summary": summary}))


def error(status, message="No.", headers=()):
    return status, dict(headers), {"error": {"message": message, "type": "error", "param": None, "code": None}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        server.requests.append((self.path, self.headers, body))
        reply = server.reply(len(server.requests))
        with suppress(OSError):
            if reply == "hang":
                server.closing.wait()
            elif reply == "trickle":
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
                while not server.closing.wait(0.02):
                    self.wfile.write(b" ")
            elif reply != "hang up":
                self.send(*reply)

    do_GET = do_POST

    def send(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    """`reply` gets the number of the request, from 1."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.requests, server.closing = [], threading.Event()
        server.reply = lambda number: named(f"Name {number}", f"Summary {number}.")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
