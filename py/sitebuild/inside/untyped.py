"""Take the annotations out of a module. The page checks no types, but would pay to load them."""

import ast


def remove_types(module: ast.Module) -> None:
    for node in ast.walk(module):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.ClassDef) and not node.decorator_list:  # A dataclass reads them.
            _keep_names_of_fields(node)
    ast.fix_missing_locations(module)


def _keep_names_of_fields(owner: ast.ClassDef) -> None:
    """A NamedTuple or TypedDict needs only those, and is made twice as fast from a dictionary."""
    body: list[ast.stmt] = []
    names = []
    for line in owner.body:
        if isinstance(line, ast.AnnAssign):
            names.append(ast.unparse(line.target))
            body += [ast.Assign([line.target], line.value)] if line.value else []
        else:
            body.append(line)
    if names:
        fields = ", ".join(f"{name!r}: object" for name in names)
        owner.body = body + ast.parse(f"__annotations__ = {{{fields}}}").body
