"""A Sphinx extension that gives each figure the alt text stored with it, which myst-nb drops."""

import json
from base64 import b64decode
from hashlib import sha256
from pathlib import Path
from typing import Any


def setup(app: Any) -> dict[str, bool]:
    """Sphinx's entry point."""
    app.connect("doctree-read", _add_alt_text)
    return {"parallel_read_safe": True}


def _add_alt_text(app: Any, doctree: Any) -> None:
    source = Path(app.env.doc2path(app.env.docname))
    if source.suffix != ".ipynb":
        return
    cells = json.loads(source.read_bytes())["cells"]
    images = [o for c in cells for o in c.get("outputs", []) if "image/png" in o.get("data", {})]
    # myst-nb names an image's file after the hash of its bytes.
    stored = {sha256(b64decode(o["data"]["image/png"])).hexdigest(): o["metadata"] for o in images}
    for image in doctree.findall(lambda node: node.tagname == "image"):
        image["alt"] = stored[Path(image["uri"]).stem]["image/png"]["alt"]
