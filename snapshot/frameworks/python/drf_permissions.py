"""Permissions that are written as code: a permission class, and a view's `get_permissions`."""

import ast
from dataclasses import dataclass

from snapshot.frameworks.python.module import Function, Module
from snapshot.frameworks.python.syntax import last_name, string
from snapshot.system_facts import Ref

_SAFE_METHODS = ["GET", "HEAD", "OPTIONS"]
_NEEDS_A_USER = frozenset(("is_authenticated", "is_staff", "is_superuser", "has_perm", "has_perms"))


@dataclass
class _Request:
    module: Module
    known: dict[str, str]  # its "action" and "method"
    permissions: tuple[Ref, ...] | None = None

    def follow(self, body: list[ast.stmt]) -> bool:
        """Whether the method ends there. After a condition that cannot be told, nothing is known."""
        for node in body:
            if isinstance(node, ast.If):
                if (holds := self._holds(node.test)) is None:
                    self.permissions = None
                    return True
                if self.follow(node.body if holds else node.orelse):
                    return True
            elif isinstance(node, ast.Assign | ast.Return):
                if isinstance(node.value, ast.List | ast.Tuple) and not any(map(string, node.value.elts)):
                    self.permissions = self.module.refs(node.value)
                if isinstance(node, ast.Return):
                    return True
        return False

    def _holds(self, test: ast.expr) -> bool | None:
        if isinstance(test, ast.BoolOp):
            parts = [self._holds(each) for each in test.values]
            return None if None in parts else (any if isinstance(test.op, ast.Or) else all)(parts)
        if not isinstance(test, ast.Compare) or not self.known.get(last_name(test.left)):
            return None
        other = test.comparators[0]
        listed = _SAFE_METHODS if last_name(other) == "SAFE_METHODS" else list(map(string, self.module.items(other)))
        if None in listed:
            return None
        return (self.known[last_name(test.left)] in listed) != isinstance(test.ops[0], ast.NotEq | ast.NotIn)


def chosen_permissions(module: Module, chooser: Function, action: str, method: str) -> tuple[Ref, ...] | None:
    """None leaves it to the class's `permission_classes`."""
    request = _Request(module, {"action": action, "method": method})
    request.follow(chooser.body)
    return request.permissions


def like_built_in(has_permission: Function) -> tuple[Ref, ...]:
    """The one of DRF's own permissions that a `has_permission` method is at least as strict as, if any."""
    names = set(map(last_name, ast.walk(has_permission)))
    verdicts = [node.value for node in ast.walk(has_permission) if isinstance(node, ast.Return)]
    asks_a_helper = (
        len(verdicts) == 1 and isinstance(verdicts[0], ast.Call) and "user" in map(last_name, verdicts[0].args)
    )
    if names.isdisjoint(_NEEDS_A_USER) and not asks_a_helper:
        return ()
    return ("IsAuthenticatedOrReadOnly",) if "method" in names else ("IsAuthenticated",)
