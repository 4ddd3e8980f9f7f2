"""Lints and type-checks the web page and the mini-program, apart from the files that biome.json leaves out.

It needs npm. tsc reads whatever a file imports, and infers wrong types from the files that were never typed. So it runs
on a copy, in which each of those is replaced by a declaration of its exports as `any`.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
BIOME = ["npx", "--yes", "@biomejs/biome@2.6.12", "lint", "--error-on-warnings", "--no-errors-on-unmatched"]
TSC = ["npx", "--yes", "--package=typescript@7.1.2", "tsc", "--checkJs", "--noEmit", "--strict", "false"]
BROWSER = ["--target", "es2024", "--module", "esnext", "--moduleResolution", "bundler"]
WECHAT = ["--target", "es2020", "--lib", "es2020", "--module", "preserve", "--skipLibCheck"]
WECHAT_TYPES = "miniprogram-api-typings"


def declaration(source: str) -> str:
    names = re.findall(r"^export (?:async )?(?:function\*?|class|const|let) (\w+)", source, re.MULTILINE)
    lines = [f"export const {name}: any;" for name in names]
    lines += re.findall(r"^export [{*][^;]* from [^;]*;", source, re.MULTILINE)
    if re.search(r"^export default ", source, re.MULTILINE):
        lines.append("declare const value: any; export default value;")
    return "\n".join([*lines, "export {};"])


def check_mini_program() -> int:
    """Against WeChat's own types, and with none of a browser's."""
    with TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples/wechat-mini-program", folder, dirs_exist_ok=True)
        files = sorted(Path(folder).rglob("*.js"))
        install = ["npm", "install", "--silent", "--prefix", folder, f"{WECHAT_TYPES}@5.2.3"]
        return subprocess.call(install) or subprocess.call([*TSC, *WECHAT, "--types", WECHAT_TYPES, *files], cwd=folder)


def main() -> int:
    pattern, *left_out = json.loads((ROOT / "biome.json").read_text())["files"]["includes"]
    with TemporaryDirectory() as folder:
        files = []
        for path in sorted(ROOT.glob(pattern)):
            name, source = path.relative_to(ROOT), path.read_text("utf-8")
            if f"!{name.as_posix()}" in left_out:
                name, source = name.with_suffix(".d.ts"), declaration(source)
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(source, "utf-8")
            files.append(name)
        typed = subprocess.call([*TSC, *BROWSER, *files], cwd=folder)
    return max(subprocess.call(BIOME, cwd=ROOT), typed, check_mini_program(), key=abs)


if __name__ == "__main__":
    sys.exit(main())
