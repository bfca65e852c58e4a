"""A .csproj or Directory.Build.props: the projects that it refers to and the usings that it gives every file."""

from snapshot.facts import FileFacts
from snapshot.patterns import lazy
from snapshot.text import first_sentence

_COMMENT = lazy(r"(?s)<!--.*?(?:-->|\Z)")
_ITEM = lazy(r"""<(ProjectReference|PackageReference|Using|Compile)\s[^<>]*?\bInclude\s*+=\s*+["']([^"'<>]++)""")
_PROPERTY = lazy(r"<(AssemblyName|PackageId|Description)>([^<$]++)<")
_SDK = lazy(r"""\bSdk\s*+=\s*+["']([\w.]++)""")


def read_project(text: str) -> FileFacts:
    """Read as text, so that a half-edited file gives what it can. Projects are kept by their file's name."""
    text = _COMMENT.sub("", text)
    items, properties = _ITEM.findall(text), dict(_PROPERTY.findall(text))

    def included(kind: str) -> list[str]:
        return [value.replace("\\", "/") for tag, value in items if tag == kind]

    return FileFacts(
        summary=first_sentence(properties.get("Description", "")),
        package=properties.get("PackageId") or properties.get("AssemblyName", ""),
        settings={
            "projects": [path.rpartition("/")[2] for path in included("ProjectReference")],
            "dependencies": [*_SDK.findall(text), *included("PackageReference")],
            "usings": included("Using"),
            "links_files": any(path.startswith(("..", "$")) for path in included("Compile")),
        },
    )
