"""How Rails turns one name into another, and how a fact refers to a Ruby class."""

from snapshot.system_facts import Ref

_IRREGULAR = {"people": "person", "children": "child", "men": "man", "news": "news", "series": "series"}


def singular(name: str) -> str:
    head, mark, word = name.rpartition("_")
    if word in _IRREGULAR:
        return head + mark + _IRREGULAR[word]
    if word.endswith(("sses", "statuses", "aliases", "xes", "ches", "shes")):
        return name[:-2]
    return f"{name[:-3]}y" if word.endswith("ies") else name if word.endswith("ss") else name.removesuffix("s")


def class_ref(constant: str) -> Ref:
    """The constant finds the file, where facts know the class by the last part of its name."""
    return f"{constant}:{constant.rpartition(':')[2]}"


def action_ref(controller: str, action: str) -> Ref:
    """For a controller as routes name it, such as "admin/users"."""
    constant = "::".join(part.title().replace("_", "") for part in controller.split("/") if part)
    return f"{class_ref(f'::{constant}Controller')}.{action}"
