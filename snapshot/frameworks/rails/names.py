"""How a fact refers to a Ruby class, or to the action that a route names."""

from snapshot.system_facts import Ref


def class_ref(constant: str) -> Ref:
    """The constant finds the file, where facts know the class by the last part of its name."""
    return f"{constant}:{constant.rpartition(':')[2]}"


def action_ref(controller: str, action: str) -> Ref:
    """For a controller as routes name it, such as "admin/users"."""
    constant = "::".join(part.title().replace("_", "") for part in controller.split("/") if part)
    return f"{class_ref(f'::{constant}Controller')}.{action}"
