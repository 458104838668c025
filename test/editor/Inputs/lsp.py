"""A small LSP client, for the editor's tests and benchmark."""
import json
import pathlib
import signal
import subprocess

# A server that hangs fails the test, and does not hang the suite.
SECONDS_TO_ANSWER = 240


class Server:
    def __init__(self, program, *options):
        self.process = subprocess.Popen(
            [program, "--log=error", "--background-index=false", *options],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.requests = 0
        self.versions = {}
        self.request("initialize", {"capabilities": {"textDocument": {
            "publishDiagnostics": {"relatedInformation": True},
            "codeAction": {"codeActionLiteralSupport": {}}}}})
        self.send("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.process.kill()
            return
        self.request("shutdown", None)
        self.send("exit", None)
        assert self.process.wait() == 0

    def send(self, method, params, **members):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params,
                           **members}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self, wanted):
        signal.alarm(SECONDS_TO_ANSWER)
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
            if wanted(message):
                signal.alarm(0)
                return message
        raise RuntimeError(f"the server ended with status {self.process.wait()}")

    def request(self, method, params):
        self.requests += 1
        self.send(method, params, id=self.requests)
        return self.receive(lambda m: m.get("id") == self.requests
                            and "method" not in m)["result"]

    def ask(self, method, path, **params):
        return self.request(f"textDocument/{method}",
                            {"textDocument": {"uri": uri(path)}, **params})

    def show(self, path, text=None, at_once=True):
        """Opens or edits a file, and returns its diagnostics."""
        if text is None:
            text = pathlib.Path(path).read_text()
        version = self.versions[path] = self.versions.get(path, 0) + 1
        document = {"uri": uri(path), "version": version}
        if version == 1:
            self.send("textDocument/didOpen",
                      {"textDocument": {**document, "languageId": "", "text": text}})
        else:
            # wantDiagnostics skips the pause that waits for more typing.
            self.send("textDocument/didChange",
                      {"textDocument": document, "contentChanges": [{"text": text}],
                       **({"wantDiagnostics": True} if at_once else {})})
        return self.receive(
            lambda m: m.get("method") == "textDocument/publishDiagnostics"
            and document.items() <= m["params"].items())["params"]["diagnostics"]

    def close(self, path):
        del self.versions[path]
        self.send("textDocument/didClose", {"textDocument": {"uri": uri(path)}})


def uri(path):
    return pathlib.Path(path).resolve().as_uri()


def position(text, marker):
    """Just past the first `marker`."""
    before = text[:text.index(marker) + len(marker)].split("\n")
    return {"line": len(before) - 1, "character": len(before[-1])}


def findings(diagnostics):
    return [d for d in diagnostics if d.get("code", "").startswith("cuda-")]
