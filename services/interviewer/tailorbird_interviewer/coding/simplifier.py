"""Rewrites common constructs that the sandbox's Python lacks."""

import ast


class Simplifier(ast.NodeTransformer):
    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        return [
            _bind(each, "_Heapq") if each.name == "heapq" else ast.Import([each])
            for each in node.names
        ]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        """What has a stand-in is already defined."""
        statements = []
        for each in node.names:
            if node.module == "heapq":
                name = "merge" if each.name == "*" else each.name
                statements.append(_bind(ast.alias(name, each.asname), f"_Heapq.{name}"))
            elif each.name == "OrderedDict":
                statements.append(_bind(each, "dict"))
            else:
                statements.append(ast.ImportFrom(node.module, [each], node.level))
        return statements

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return ast.Name("dict") if node.attr == "OrderedDict" else self.generic_visit(node)

    def visit_Delete(self, node: ast.Delete) -> ast.AST:
        """`del counts[key]` becomes `counts.pop(key)`."""
        match node.targets:
            case [ast.Subscript(value=holder, slice=key)] if not isinstance(key, ast.Slice):
                return ast.Expr(ast.Call(ast.Attribute(holder, "pop"), [key], keywords=[]))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Generators are lists there, and a method cannot be passed without being called."""
        match node:
            case ast.Call(func=ast.Name(id="next"), args=[ast.GeneratorExp() | ast.Call(), *_]):
                node.args[0] = ast.Call(ast.Name("iter"), [node.args[0]], keywords=[])
            case ast.Call(func=ast.Name(id="map" | "filter"), args=[function, _]):
                node.args[0] = _spell_out(function)
            case ast.Call(func=ast.Attribute(value=items, attr="move_to_end" | "popitem" as name)):
                node.func, node.args = ast.Name(f"_{name}"), [items, *node.args]
        for keyword in node.keywords:
            if keyword.arg == "key":
                keyword.value = _spell_out(keyword.value)
        return self.generic_visit(node)


def _bind(alias: ast.alias, value: str) -> ast.stmt:
    return ast.parse(f"{alias.asname or alias.name} = {value}").body[0]


def _spell_out(function: ast.expr) -> ast.expr:
    match function:
        case ast.Attribute(value=ast.Name(id="str"), attr=method):
            return ast.parse(f"lambda _it: _it.{method}()", mode="eval").body
        case ast.Attribute():
            return ast.parse(f"lambda _it: {ast.unparse(function)}(_it)", mode="eval").body
    return function
