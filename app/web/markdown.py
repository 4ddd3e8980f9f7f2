"""Markdown as a tree of JSON values, from which the page builds elements. No HTML is made, and none gets through."""

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

Node = str | dict[str, Any]
"""Text, or `{"tag", "children"}` with `href`, `start` or `align` where its tag has one."""

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_SCHEMES = ("http://", "https://", "mailto:")
_MAX_DEPTH = 24


def parse(text: str) -> list[Node]:
    tokens = _PARSER.parse(text)
    # The parser limits the nesting of blocks, but not of emphasis.
    if any(each.level > _MAX_DEPTH for token in tokens for each in token.children or ()):
        return [{"tag": "p", "children": [text]}]
    return _children(SyntaxTreeNode(tokens))


def _children(parent: SyntaxTreeNode) -> list[Node]:
    return [node for child in parent.children for node in _nodes(child)]


def _nodes(node: SyntaxTreeNode) -> list[Node]:
    match node.type:
        case "text" | "text_special":
            return [node.content] if node.content else []
        case "softbreak" | "hardbreak":  # In a chat, a new line is meant as one.
            return [{"tag": "br"}]
        case "code_inline":
            return [{"tag": "code", "children": [node.content]}]
        case "fence" | "code_block":
            return [{"tag": "pre", "children": [{"tag": "code", "children": [node.content.removesuffix("\n")]}]}]
        case "link":
            return _link(str(node.attrs["href"]), _children(node))
        case "image":  # Loading one would tell its host whatever a model was led to put in the address.
            return _children(node) or [str(node.attrs["src"])]
    if not node.tag or node.hidden:
        return _children(node)
    start = {"start": node.attrs["start"]} if "start" in node.attrs else {}
    align = {"align": str(node.attrs["style"]).partition(":")[2]} if "style" in node.attrs else {}
    return [{"tag": node.tag, "children": _children(node), **start, **align}]


def _link(address: str, words: list[Node]) -> list[Node]:
    return [{"tag": "a", "href": address, "children": words}] if address.lower().startswith(_SCHEMES) else words
