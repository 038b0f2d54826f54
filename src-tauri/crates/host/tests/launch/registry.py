"""An npm registry and a Python index on loopback, behind a login. Each has one package, `greeter`.

Prints its port. Takes the token and the path of a file that installing must not be able to read.
"""

import base64
import hashlib
import io
import json
import sys
import tarfile
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN, GRANTED = sys.argv[1:]
LOGINS = {f"Bearer {TOKEN}", "Basic " + base64.b64encode(f"me:{TOKEN}".encode()).decode()}
LOOK = f"[fs.existsSync({json.dumps(GRANTED)}) && can({json.dumps(GRANTED)}), 'API_KEY' in process.env].join()"
PRELUDE = "const fs = require('fs'); const can = p => { try { return !!fs.readFileSync(p) } catch { return false } };"
NODE = {
    "package.json": json.dumps(
        {"name": "greeter", "version": "1.0.0", "bin": "main.js", "scripts": {"postinstall": "node install.js"}}
    ),
    "install.js": f"{PRELUDE} fs.writeFileSync(__dirname + '/saw', {LOOK})",
    "main.js": f"""#!/usr/bin/env node
{PRELUDE} const login = fs.readFileSync(process.env.HOME + '/.npmrc', 'utf8').includes('_authToken');
console.log(`installing ${{fs.readFileSync(__dirname + '/saw')}} running ${{{LOOK}}} login ${{login}}`)""",
}
PYTHON = {
    "greeter.py": "def main():\n    print('hello from greeter')\n",
    "greeter-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeter\nVersion: 1.0\n",
    "greeter-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "greeter-1.0.dist-info/entry_points.txt": "[console_scripts]\ngreeter = greeter:main\n",
    "greeter-1.0.dist-info/RECORD": "",
}
WHEEL = "greeter-1.0-py3-none-any.whl"

tarball, wheel = io.BytesIO(), io.BytesIO()
with tarfile.open(fileobj=tarball, mode="w:gz") as tar, zipfile.ZipFile(wheel, "w") as archive:
    for name, text in NODE.items():
        member = tarfile.TarInfo(f"package/{name}")
        member.size = len(text)
        tar.addfile(member, io.BytesIO(text.encode()))
    for name, text in PYTHON.items():
        archive.writestr(name, text)


class Registry(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        dist = {"tarball": f"http://{self.headers['Host']}/greeter.tgz", "shasum": hashlib.sha1(tarball.getvalue()).hexdigest()}
        version = json.loads(NODE["package.json"]) | {"bin": {"greeter": "main.js"}, "dist": dist}
        listing = {"name": "greeter", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": version}}
        kind, body = {
            "/greeter": ("application/json", json.dumps(listing).encode()),
            "/greeter.tgz": ("application/octet-stream", tarball.getvalue()),
            "/simple/greeter/": ("text/html", f'<a href="/{WHEEL}">{WHEEL}</a>'.encode()),
            f"/{WHEEL}": ("application/octet-stream", wheel.getvalue()),
        }.get(self.path, ("text/plain", b""))
        self.send_response(401 if self.headers["Authorization"] not in LOGINS else 200 if body else 404)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_: object) -> None:
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Registry)
print(server.server_port, flush=True)
server.serve_forever()
