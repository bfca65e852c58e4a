"""What one file says about the application: its routes, tables, calls, settings and resources.

These hold names, paths and lines, never values or code. `graph.system` joins them across files. A field is text, a
number, None or a plain tuple of those, so that `snapshot.cache` can keep it.
"""

from typing import Literal, NamedTuple

# A dotted name as a file can refer to it:
#   "router"                 defined in this file (in Go, Java and Kotlin, in its folder), or imported by that name
#   "./users:default"        a name in a module, which is written as in the import; "./users:" is the module itself
#   "@global_prefix"         a name that holds for a whole app, whichever of its files defines it
# A name inside a function is qualified by it, as in "create_app.app". "setup.0" is the first parameter of `setup`.
Ref = str
# A URL path with each parameter in braces. "${ref}" in it stands for a `Constant`; see `frameworks.base.constant`.
UrlPath = str
TableAction = Literal["create", "drop", "rename", "add_columns", "drop_columns", "rename_column"]
# Ends the `Ref` of a guard that counts only if it leads to a `Handler`, whatever its name suggests.
ONLY_IF_KNOWN = "?"
# Joins the `Ref`s of guards of which any one lets a request in.
EITHER = " | "
# Joins the paths of a `Constant` that lists several.
PATH_SEPARATOR = " , "
# The `Constant` that is "snake" where an app's ORM is set to write its columns' names so.
COLUMN_CASE = "@column_case"
# The `Constant` that holds an HTTP client's base: "client.base_url", or "base_url" for all the clients of a file.
BASE_URL = "base_url"
# Stands in the path of a `Route` for the `base` of its `Operation`.
OPERATION_BASE = "[base]"
# The guard of an `Operation` that asks for a login, named as its file does. That file has a `Handler` for it.
OPENAPI_GUARD = "security"


class Constant(NamedTuple):
    """URL paths, a table's name, a part of either, or `COLUMN_CASE`. No other value is ever kept."""

    name: str
    text: UrlPath


class Alias(NamedTuple):
    """Another name for something: a default export, a re-export, an instance of a class, what a function returns."""

    name: str  # "*" passes on every name of the module `target`
    target: Ref


class Router(NamedTuple):
    """An application, router, group or controller. One that has nothing of its own to say needs no such fact."""

    name: str
    line: int
    prefix: UrlPath = ""
    guards: tuple[Ref, ...] = ()
    needs_mount: bool = False  # if nothing mounts it, its routes are listed as unresolved
    unprefixed: tuple[UrlPath, ...] = ()  # patterns, as for `Middleware`, of the paths that do without the prefix


class Mount(NamedTuple):
    """`child` is served under `parent`. A router passed to a function is the parent of that function's parameter."""

    parent: Ref  # "" for the top
    child: Ref
    line: int
    prefix: UrlPath = ""
    guards: tuple[Ref, ...] = ()
    replaces_prefix: bool = False  # the child's own prefix no longer counts
    package: str = ""  # it holds only if nothing else mounts the child, and the app's package.json depends on this


class Route(NamedTuple):
    method: str  # upper case; "ANY" where none is bound
    path: UrlPath
    line: int
    router: Ref = ""  # "" when the path is already whole
    handler: Ref = ""
    guards: tuple[Ref, ...] = ()  # all its middleware and decorators: the join keeps those that demand a login
    kind: Literal["api", "page"] = "api"
    is_public: bool = False  # marked as exempt from the guards that it would inherit
    action: str = ""  # the route exists only if the handler, a class, has a member of this name
    package: str = ""  # the route exists only if its app's package.json depends on this
    operation: str = ""  # its method, and the rest of its path, are those of the `Operation` of this name


class Operation(NamedTuple):
    """What an OpenAPI file describes. It is a route only where code serves it, since clients keep such files too."""

    name: str  # its `operationId`, or ""
    method: str
    path: UrlPath
    line: int
    base: UrlPath = ""  # the path in the file's first server
    is_secured: bool = False


class ServedOperations(NamedTuple):
    """A library makes a route of every operation in an OpenAPI file."""

    file_name: str  # "" when it is not known
    line: int
    prefix: UrlPath | None = None  # None leaves it to the file


class Middleware(NamedTuple):
    """Guards that are added to a router after it is made, or to the paths that match a pattern."""

    router: Ref  # "" for every route of the app
    guards: tuple[Ref, ...]
    line: int
    # Below the router. "*" and "{name}" are one segment, "**" is any number. A "!" in front excludes. None means all.
    patterns: tuple[UrlPath, ...] = ()
    methods: tuple[str, ...] = ()  # none means all
    covers: Literal["all", "later", "earlier"] = "all"  # which routes and mounts of the same file, by line
    first_match: bool = False  # of a file's rules so marked only the first that matches counts; it may have no guards
    pages_in: str = ""  # it covers only the pages whose files are below this folder


class Handler(NamedTuple):
    """A function or class that serves a route or guards one. A member is named "Class.member"."""

    name: str
    line: int
    guards: tuple[Ref, ...] = ()  # its decorators and dependencies
    demands_login: bool | None = None  # None leaves it to its name and its own guards
    bases: tuple[Ref, ...] = ()  # it has their members and, unless `replaces_guards`, their guards
    replaces_guards: bool = False
    methods: tuple[str, ...] = ()  # with those of its bases, what a route that binds no method answers to
    is_public: bool = False  # as for a route
    exempts: tuple[str, ...] = ()  # as middleware, it lets these pass: patterns of paths, and names of handlers


class ActionFilter(NamedTuple):
    """A guard that a controller sets or lifts for its actions and those of its subclasses. The last word counts."""

    owner: str  # the name of a `Handler`
    guard: Ref
    line: int
    only: tuple[str, ...] = ()  # none means every action
    excepted: tuple[str, ...] = ()
    skips: bool = False


class Command(NamedTuple):
    """A way in that is no route."""

    name: str
    line: int
    kind: Literal["command", "job"] = "command"


class Table(NamedTuple):
    """A table as a model declares it."""

    name: str  # as in the database, perhaps with a "${ref}"; "" for a base or mixin, which only lends its columns
    line: int
    columns: tuple[str, ...] = ()
    model: str = ""  # the name by which other models refer to it
    bases: tuple[Ref, ...] = ()
    # Where its subclasses are stored: in its own table, or their own columns in one each. By default each has them all.
    subclasses: Literal["", "share", "join"] = ""
    discriminator: str = ""  # the column that it gains when subclasses share it
    belongs_to: Ref = ""  # these columns lie in the table of that model
    # A class that may be no table counts if a query uses it or, for "key", also if it has an `id` and is no base.
    needs: Literal["", "key", "use"] = ""
    needs_base: bool = False  # a table only if it inherits from a model
    default_key: str = ""  # a column that it gains unless it or a base has a key of its own
    links_to_parent: bool = False  # under a model with a table, it holds "<parent>_ptr_id" in place of those columns
    names_subclasses: Literal["", "lower", "snake"] = ""  # how a subclass without a name gets one from its class


class TableName(NamedTuple):
    """The name that another file gives to a model's table."""

    model: Ref
    name: str
    line: int
    origin: Literal["given", "set"]  # a given name beats the model's own, and that beats the name of a `DbSet`


class TableUse(NamedTuple):
    """A query, by the name of its table or of its model."""

    line: int
    access: Literal["read", "write", "model"]  # "model" when it is not known which
    table: str = ""
    model: Ref = ""


class TableChange(NamedTuple):
    """One step of a migration or schema script."""

    action: TableAction
    table: str
    line: int
    columns: tuple[str, ...] = ()
    new_name: str = ""


class Migration(NamedTuple):
    """The file's `TableChange`s come after those of the migrations that it names. They yield to a model's table."""

    name: str
    follows: tuple[str, ...] = ()


class HttpCall(NamedTuple):
    method: str  # "ANY" when it is not known
    path: UrlPath
    line: int
    client: Ref = ""  # the wrapper or instance that it goes through
    host: str = ""  # when the URL names one


class Setting(NamedTuple):
    name: str
    line: int


class ResourceUse(NamedTuple):
    resource: str  # its id, such as "postgres"
    line: int


class Unresolved(NamedTuple):
    """Something that the file declares in a way that cannot be read without running it."""

    kind: Literal["route", "table", "call"]
    line: int
    name: str = ""


# A new kind of fact is listed here, and is then cached like the others.
SystemFact = (
    Constant
    | Alias
    | Router
    | Mount
    | Route
    | Operation
    | ServedOperations
    | Middleware
    | Handler
    | ActionFilter
    | Command
    | Table
    | TableChange
    | TableName
    | Migration
    | TableUse
    | HttpCall
    | Setting
    | ResourceUse
    | Unresolved
)
