"""Django's models, as the tables and columns that its migrations would make."""

import ast
from collections.abc import Iterator

from snapshot.frameworks.base import constant
from snapshot.frameworks.python.module import Module, python_framework
from snapshot.frameworks.python.syntax import argument, attributes, is_true, last_name, string
from snapshot.system_facts import Constant, Table

_LABEL = "app_label"
_KEYS = ("ForeignKey", "OneToOneField", "ParentalKey")
_WITHOUT_COLUMN = ("ManyToManyField", "GenericForeignKey", "GenericRelation", "CompositePrimaryKey")
_BASE_USER = ("password", "last_login")
_KNOWN_BASES = {
    "Model": (),
    "AbstractBaseUser": _BASE_USER,
    "PermissionsMixin": ("is_superuser",),
    "AbstractUser": (
        *_BASE_USER,
        *("is_superuser", "username", "first_name", "last_name", "email", "is_staff", "is_active", "date_joined"),
    ),
    "TimeStampedModel": ("created", "modified"),
}
_USER_LINKS = {"groups": "group", "user_permissions": "permission"}


def _read(module: Module) -> Iterator[Table]:
    if module.imports("sqlalchemy", "sqlmodel"):
        return
    for scope, node in module.classes:
        if not scope:
            yield from _model(module, node)


def _model(module: Module, node: ast.ClassDef) -> Iterator[Table]:
    fields = {name: value for name, value in attributes(node).items() if isinstance(value, ast.Call)}
    fields = {name: call for name, call in fields.items() if last_name(call).endswith(("Field", *_KEYS))}
    known = [last_name(base) for base in node.bases if module.comes_from(base, "django.", "django_ext", "model_utils")]
    known = [name for name in known if name in _KNOWN_BASES]
    bases = tuple(module.ref(base) for base in node.bases if last_name(base) not in known)
    is_model = bool(known) or any(module.comes_from(call, "django.db") for call in fields.values())
    meta = next((attributes(each) for each in node.body if isinstance(each, ast.ClassDef) and each.name == "Meta"), {})
    if is_true(meta.get("proxy")) or not (is_model or (bases and "models" in module.path)):
        return
    columns = [column for name in known for column in _KNOWN_BASES[name]]
    columns += (_column(name, call) for name, call in fields.items() if not last_name(call).endswith(_WITHOUT_COLUMN))
    columns += ["_order"] if "order_with_respect_to" in meta else []
    has_key = "pk" in attributes(node) or any(is_true(argument(call, "primary_key")) for call in fields.values())
    label = string(meta.get("app_label")) or _app_label(module.path)
    given = (string(meta.get("db_table")) or "").rpartition(".")[2].strip('"')
    name = "" if is_true(meta.get("abstract")) else given or f"{label}_{node.name.lower()}"
    yield Table(
        name,
        node.lineno,
        tuple(columns),
        node.name,
        bases,
        needs_base=not is_model,
        default_key="" if has_key else "id",
        links_to_parent=True,
    )
    if not name:
        return
    own = node.name.lower()
    if "AbstractUser" in known or "PermissionsMixin" in known:
        yield from (_link_table(f"{name}_{field}", own, other, node.lineno) for field, other in _USER_LINKS.items())
    for field, call in fields.items():
        if last_name(call).endswith("ManyToManyField") and argument(call, "through") is None:
            table = string(argument(call, "db_table")) or f"{name}_{field}"
            yield _link_table(table, own, _target(argument(call, "to", 0), own), call.lineno)


def _column(name: str, call: ast.Call) -> str:
    return string(argument(call, "db_column")) or (f"{name}_id" if last_name(call).endswith(_KEYS) else name)


def _target(node: ast.expr | None, own: str) -> str:
    name = (string(node) or last_name(node)).rpartition(".")[2].lower()
    return {"self": own, "auth_user_model": "user", "get_user_model": "user"}.get(name, name)


def _link_table(name: str, own: str, other: str, line: int) -> Table:
    ends = (f"from_{own}_id", f"to_{own}_id") if own == other else (f"{own}_id", f"{other}_id")
    return Table(name, line, ("id", *ends))


def _app_label(path: str) -> str:
    """That of the app's `AppConfig`, or else its folder, which holds `models.py` or the package `models`."""
    folders = path.split("/")[:-1]
    if "models" in folders:
        folders = folders[: len(folders) - 1 - folders[::-1].index("models")]
    dots = "." * (path.count("/") - len(folders) + 1)
    return constant(f"{dots}apps:{_LABEL}", folders[-1] if folders else "")


def _read_label(module: Module) -> Iterator[Constant]:
    for _, node in module.classes:
        if label := string(attributes(node).get("label")):
            yield Constant(_LABEL, label)


DJANGO_MODELS = python_framework(
    "Django models",
    ("models",),
    _read,
    r"(?m)models\.\w*(?:Model|Field|Key)\b|^class \w+\(.*(?:Model\b|Abstract)",
)
DJANGO_APPS = python_framework("Django apps", ("label",), _read_label, ending="apps.py")
