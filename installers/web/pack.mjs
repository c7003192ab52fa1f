// Compiles folders of Python into archives, with the Python that will load them, so that a phone
// compiles nothing. Usage: node pack.mjs PYODIDE_FOLDER (FOLDER ARCHIVE OPTIMISATION)...
//
// An archive is a zip file. One named .zst is compressed as a whole, which makes it a third smaller.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [home, ...jobs] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${home}/pyodide.mjs`));
const python = await loadPyodide();
const pack = python.runPython(`
import io, marshal, pathlib, zipfile
from compression import zstd
from importlib.util import MAGIC_NUMBER

def pack(folder, optimisation, is_solid):
    packed, method = io.BytesIO(), zipfile.ZIP_STORED if is_solid else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(filter(pathlib.Path.is_file, pathlib.Path(folder).rglob("*"))):
            name, content = path.relative_to(folder).as_posix(), path.read_bytes()
            if name.endswith(".py"):
                code = compile(content, name, "exec", optimize=optimisation, dont_inherit=True)
                name, content = f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            archive.writestr(zipfile.ZipInfo(name), content, method, 9)
    whole = packed.getvalue()
    pathlib.Path("/packed").write_bytes(zstd.compress(whole, 19) if is_solid else whole)

pack`);
for (let at = 0; at < jobs.length; at += 3) {
  python.mountNodeFS(`/from${at}`, jobs[at]);
  pack(`/from${at}`, Number(jobs[at + 2]), jobs[at + 1].endsWith(".zst"));
  writeFileSync(jobs[at + 1], python.FS.readFile("/packed"));
}
